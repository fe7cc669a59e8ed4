/* The storage of a neighbour list, and its contact history.
 *
 * Most candidate pairs do not touch, so history is kept only for those that do, in rows that lie side by
 * side. Each step writes a fresh table of rows in the order of its contact points. History slots are
 * numbered on from step to step, so the slot of a pair that has parted falls outside the present table,
 * and nothing needs to be cleared. After a rebuild, a hash table on the two bodies and the feature carries
 * each row over to the new list. */
#pragma once

#include "engines/dem/state.h"

/* Makes room for `more` candidate pairs. Fails if the block would have more than solid grains can explain. */
bool clv_dem_reserve_candidates(dem_block *block, size_t more, clv_error *error);

enum { DEM_FIRST_HISTORY_SLOT = 1 };

/* Appends a candidate pair for which there is room. Only one that may overlap or be bonded or bridged now
 * gets its history back. */
static inline uint32_t dem_add_candidate(dem_block *block, uint32_t a, uint32_t b, uint32_t feature,
                                         bool may_overlap) {
    block->neighbours.items[block->neighbours.count] = (dem_candidate_pair){a, b, feature};
    block->neighbours.history_slots[block->neighbours.count] = may_overlap ? DEM_FIRST_HISTORY_SLOT : 0;
    return (uint32_t)block->neighbours.count++;
}

/* The candidate pair's row of history, or a number beyond the rows if it has none. */
static inline uint32_t dem_history_row(const dem_neighbour_list *neighbours, size_t candidate) {
    return neighbours->history_slots[candidate] - neighbours->first_history_slot;
}

bool clv_dem_reserve_history(const dem_state *dem, dem_history *history, size_t count, clv_error *error);

/* Gives the block's new candidate pairs the history of the same pairs in `work->old_neighbours`. */
bool clv_dem_recall_history(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error);

/* Appends a candidate pair and its history. */
bool clv_dem_keep_candidate(const dem_state *dem, dem_neighbour_list *neighbours,
                            dem_candidate_pair candidate, const void *history, clv_error *error);

/* Lists all of a block's contacts that have history, wherever its geometry keeps them. */
bool clv_dem_name_contacts(const dem_state *dem, const dem_block *block, dem_neighbour_list *named,
                           clv_error *error);

/* Brings them all into its neighbour list, so that their bodies can be renumbered. A rebuild must follow. */
bool clv_dem_evict_residents(const dem_state *dem, dem_block *block, clv_error *error);

void clv_dem_neighbour_list_free(dem_neighbour_list *neighbours);
