/* Drawing the blocks. */
#pragma once

#include "engines/dem/state.h"

/* Sorts all bodies into new blocks. Each is left with only the links that touch, ready for a listing. */
bool clv_dem_draw_blocks(dem_state *dem, clv_error *error);

/* Puts the dearest blocks first, so that threads finish together. */
void clv_dem_order_blocks(dem_state *dem);

void clv_dem_free_blocks(const dem_state *dem, dem_block *blocks, size_t count);
