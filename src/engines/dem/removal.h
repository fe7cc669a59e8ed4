/* Taking grains out of a run. */
#pragma once

#include "engines/dem/state.h"

/* The others keep their order, their blocks and their contacts' history. A listing must follow. */
bool clv_dem_remove_grains(dem_state *dem, const uint64_t *ids, size_t count, clv_error *error);
