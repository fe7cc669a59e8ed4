/* One time step of the whole run. */
#pragma once

#include "engines/dem/state.h"

/* Counts the contacts as they are now, and sums the energy of their compression. */
dem_tally clv_dem_sum_contacts(const dem_state *dem);

/* Brings the neighbour list up to date with the grains and walls, and before the first step the tally too. */
bool clv_dem_prepare(dem_state *dem, clv_error *error);

bool clv_dem_step(dem_state *dem, clv_error *error);

/* After the last of some steps: makes the contacts ready to be sampled. The run goes on as it would have. */
bool clv_dem_pause(dem_state *dem, clv_error *error);
