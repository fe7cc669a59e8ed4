/* Takes grains out of a run. */
#pragma once

#include "run/state.h"

/* Those that the last sample found in a sink. It samples again. */
bool clv_empty_sinks(clv_simulation_run *run, clv_error *error);

/* The free grains whose centres are outside the stage's region, as if they had never come. */
bool clv_trim(clv_simulation_run *run, const clv_stage *stage, clv_error *error);
