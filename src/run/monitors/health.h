/* The signs that a particle run has gone wrong, and what to do about each. */
#pragma once

#include "run/state.h"

bool clv_check_health(const clv_simulation_run *run, clv_error *error);

/* Adds when it happened, and what to change, to the cause in the error. */
void clv_explain_failure(const clv_simulation_run *run, clv_error *error);
