/* What a run reads from its free water. Each suits a run without any. */
#pragma once

#include "run/state.h"

double clv_water_gauge_value(const clv_water_view *water, clv_water_gauge gauge);
double clv_water_rms_speed(const clv_water_view *water);

/* Fails if water was lost, or has energy that nothing gave it. */
bool clv_check_water(const clv_simulation_run *run, clv_error *error);

/* Warns of what makes the water's figures doubtful at the end of a run. */
void clv_warn_of_water(const clv_simulation_run *run);
