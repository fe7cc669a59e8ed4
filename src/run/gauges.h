/* The numbers that a run keeps for its conditions, its series and its figures. */
#pragma once

#include "run/state.h"

/* From the last sample. */
void clv_read_gauges(clv_simulation_run *run);

/* Once the run is past its preparation, gives the recorder the last sample with the gauges as they were read.
 */
bool clv_record_sample(clv_simulation_run *run, double overlap_max, clv_error *error);

/* Gives the result the figures that stages reported. */
void clv_report_gauges(const clv_simulation_run *run);
