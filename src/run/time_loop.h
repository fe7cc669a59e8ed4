/* The stages that take time: a pour, a rain and a run. */
#pragma once

#include "run/state.h"

bool clv_begin_timed_stage(clv_simulation_run *run, clv_error *error);

/* One short stretch. The stage is over once the state no longer has it under way. */
bool clv_continue_timed_stage(clv_simulation_run *run, clv_error *error);
