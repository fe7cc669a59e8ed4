/* Takes a run through its network of stages. */
#pragma once

#include "run/state.h"

/* Does one stage that takes no time, or a short stretch of one that does. The run can then be saved. */
bool clv_do_stage(clv_simulation_run *run, clv_error *error);
