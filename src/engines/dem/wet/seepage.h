/* Water spreads between grains that touch or are tied. */
#pragma once

#include "engines/dem/state.h"

/* The longest time over which water may seep in one go; infinite where none does. */
double clv_dem_seepage_time(const clv_world *world);

/* Does the seepage that is due after a step. */
bool clv_dem_seep(const dem_state *dem, clv_error *error);
