/* The figures of what was fitted to a measured heap. */
#pragma once

#include "state/observation.h"

#define CLV_OBSERVATION_FILES "observed.svg", "observed.csv", "observed-plan.svg", "observed-plan.csv"

/* Does nothing with NULL. A profile has no plan. */
bool clv_save_observation_figures(const clv_observation *observation, const char *folder, clv_error *error);

/* ---- A measured heap as a table for the terminal. */

void clv_write_observation_table(const clv_observation *observation, clv_text *text);
