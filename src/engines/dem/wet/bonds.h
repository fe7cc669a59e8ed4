/* Making bonds, and reading the ties in a block's history. */
#pragma once

#include "engines/dem/links.h"
#include "engines/dem/state.h"

/* One number of a link's tie; 0 for a link without history. */
double clv_dem_tie_value(const dem_state *dem, const dem_links *links, size_t link, size_t part);

static inline bool dem_is_bonded(const dem_state *dem, const dem_links *links, size_t link) {
    return dem->soil.bonded && clv_dem_tie_value(dem, links, link, TIE_STRENGTH) > 0;
}

/* Right after a listing: bonds each pair of grains that is near enough, has strength and has no bond. */
bool clv_dem_make_bonds(dem_state *dem, clv_error *error);

/* Whether this block is the one that counts the link's bond. */
static inline bool dem_counts_bond(const dem_state *dem, const dem_block *block, size_t link) {
    return dem_is_bonded(dem, &block->links, link) && dem_owns(block, block->links.items[link].a);
}
