/* A run from its setting up to its result, a short stretch at a time. */
#pragma once

#include "run/state.h"

/* Free the run and the result whatever the outcome. `settled` may be NULL. */
bool clv_run_begin(const clv_case *spec, clv_run_result *result, clv_settled *settled,
                   clv_simulation_run *run, clv_error *error);
void clv_run_free(clv_simulation_run *run);

/* Whether the next stretch is the first to be recorded. */
bool clv_run_is_at_release(const clv_simulation_run *run);

/* Does one stage that takes no time, or a short stretch of one that does. The run can then be saved. */
bool clv_run_proceed(clv_simulation_run *run, clv_error *error);

/* Fills the result, once the stages are done. */
bool clv_run_finish(clv_simulation_run *run, clv_error *error);

/* Adds the likeliest cause to a failure. */
void clv_run_explain(const clv_simulation_run *run, clv_error *error);
