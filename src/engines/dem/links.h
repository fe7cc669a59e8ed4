/* Lists of links, and the history that passes from one list to the next. */
#pragma once

#include "engines/dem/state.h"

/* Makes room for `more` links. Fails if the block would have more than solid grains can explain. */
bool clv_dem_reserve_links(dem_block *block, size_t more, clv_error *error);

enum { DEM_FIRST_TICKET = 1 };

/* Appends a link for which there is room. Only one that may overlap or be tied now gets its history back. */
static inline uint32_t dem_add_link(dem_block *block, uint32_t a, uint32_t b, uint32_t feature,
                                    bool may_overlap) {
    block->links.items[block->links.count] = (dem_link){a, b, feature};
    block->links.tickets[block->links.count] = may_overlap ? DEM_FIRST_TICKET : 0;
    return (uint32_t)block->links.count++;
}

/* The link's row of history, or a number beyond the rows if it has none. */
static inline uint32_t dem_history_row(const dem_links *links, size_t link) {
    return links->tickets[link] - links->first_ticket;
}

bool clv_dem_reserve_history(const dem_state *dem, dem_history *history, size_t count, clv_error *error);

/* Gives the block's new links the history of their namesakes in `work->old_links`. */
bool clv_dem_recall_history(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error);

/* Appends a link and its history. */
bool clv_dem_keep_link(const dem_state *dem, dem_links *links, dem_link link, const void *history,
                       clv_error *error);

void clv_dem_links_free(dem_links *links);
