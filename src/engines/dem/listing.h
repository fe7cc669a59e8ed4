/* Finding the links anew. */
#pragma once

#include "engines/dem/state.h"

/* Whether something may have come into contact that has no link. */
bool clv_dem_links_expired(const dem_state *dem);

/* Sets the skin for the next listing from what the last one cost and saved. */
void clv_dem_adapt_skin(dem_state *dem);

bool clv_dem_list(dem_state *dem, clv_error *error);

/* Gives blocks without links those of the last listing, in their order, however far things have moved since.
 */
bool clv_dem_repeat_listing(dem_state *dem, clv_error *error);
