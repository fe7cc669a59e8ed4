/* Rebuilding the neighbour lists of all blocks. */
#pragma once

#include "engines/dem/state.h"

/* Whether something may have come into contact that has no candidate pair. */
bool clv_dem_neighbours_expired(const dem_state *dem);

/* Sets the skin for the next rebuild from what the last one cost and saved. */
void clv_dem_adapt_skin(dem_state *dem);

bool clv_dem_rebuild_neighbours(dem_state *dem, clv_error *error);

/* Gives blocks without candidate pairs those of the last rebuild, in their order, however far things have
 * moved since.
 */
bool clv_dem_repeat_rebuild(const dem_state *dem, clv_error *error);
