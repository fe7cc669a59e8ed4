/* Making bonds, and reading the cohesion in a block's history. */
#pragma once

#include "engines/dem/neighbours/candidate_pairs.h"
#include "engines/dem/state.h"

/* One number of a candidate pair's cohesion; 0 for a candidate pair without history. */
double clv_dem_cohesion_value(const dem_state *dem, const dem_neighbour_list *neighbours, size_t candidate,
                              size_t part);

static inline bool dem_is_bonded(const dem_state *dem, const dem_neighbour_list *neighbours,
                                 size_t candidate) {
    return dem->soil.bonded && clv_dem_cohesion_value(dem, neighbours, candidate, COHESION_STRENGTH) > 0;
}

/* Right after a rebuild: bonds each pair of grains that is near enough, has strength and has no bond. */
bool clv_dem_make_bonds(dem_state *dem, clv_error *error);

/* Whether this block is the one that counts the candidate pair's bond. */
static inline bool dem_counts_bond(const dem_state *dem, const dem_block *block, size_t candidate) {
    return dem_is_bonded(dem, &block->neighbours, candidate) &&
           dem_owns(block, block->neighbours.items[candidate].a);
}
