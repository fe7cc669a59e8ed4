#include "engines/dem/links.h"

#include <string.h>

#include "base/memory.h"

enum { LINKS_PER_BLOCK_MAX = 8000000 };

#define NO_LINK UINT32_MAX

/* Grows by an eighth, not by half as other arrays do, because links are most of a large run's memory. */
static size_t with_slack(size_t count) {
    return count + count / 8 + 64;
}

static bool resize(void *array_address, size_t count, size_t size, clv_error *error) {
    size_t capacity = 0;
    return clv_reserve(array_address, &capacity, count, size, error);
}

bool clv_dem_reserve_history(const dem_state *dem, dem_history *history, size_t count, clv_error *error) {
    if (count > history->capacity) {
        if (!resize(&history->rows, with_slack(count), dem->history_size, error)) {
            return false;
        }
        history->capacity = with_slack(count);
    }
    return true;
}

static bool reserve_links(dem_links *links, size_t count, clv_error *error) {
    if (count > links->capacity) {
        if (!resize(&links->items, with_slack(count), sizeof *links->items, error) ||
            !resize(&links->tickets, with_slack(count), sizeof *links->tickets, error)) {
            return false;
        }
        links->capacity = with_slack(count);
    }
    return true;
}

bool clv_dem_reserve_links(dem_block *block, size_t more, clv_error *error) {
    size_t needed = block->links.count + more;
    if (needed > LINKS_PER_BLOCK_MAX) {
        return clv_fail(error, "the grains lie inside each other, with over %d near points",
                        LINKS_PER_BLOCK_MAX);
    }
    return reserve_links(&block->links, needed, error);
}

/* Gives a link the next row, for which there is room. */
static void append_history(const dem_state *dem, dem_links *links, size_t link, const void *row) {
    enum { PIECE = 32 }; /* a copy of known size needs no call */
    unsigned char *to = links->history.rows + links->history.count * dem->history_size;
    for (size_t at = 0; at < dem->history_size; at += PIECE) {
        memcpy(to + at, (const unsigned char *)row + at, PIECE);
    }
    links->tickets[link] = DEM_FIRST_TICKET + (uint32_t)links->history.count++;
}

bool clv_dem_keep_link(const dem_state *dem, dem_links *links, dem_link link, const void *history,
                       clv_error *error) {
    if (!reserve_links(links, links->count + 1, error) ||
        !clv_dem_reserve_history(dem, &links->history, links->count + 1, error)) {
        return false;
    }
    links->first_ticket = DEM_FIRST_TICKET;
    links->items[links->count] = link;
    append_history(dem, links, links->count++, history);
    return true;
}

static size_t first_slot(const dem_link *link, size_t mask) {
    uint64_t mixed =
        link->a * 0x9e3779b97f4a7c15U + link->b * 0xbf58476d1ce4e5b9U + link->feature * 0x94d049bb133111ebU;
    return (mixed >> 36U) & mask;
}

/* Writes the places of the links whose row is below `rows`, without a branch, and counts them. */
static size_t find_with_row(const dem_links *links, size_t rows, uint32_t *places) {
    const dem_links copy = *links; /* which the stores cannot be taken to change */
    size_t count = 0;
    for (size_t i = 0; i < copy.count; i++) {
        places[count] = (uint32_t)i;
        count += dem_history_row(&copy, i) < rows;
    }
    return count;
}

static void fill_table(uint32_t *table, size_t mask, const dem_links *old, const uint32_t *places,
                       size_t count) {
    memset(table, 0xff, (mask + 1) * sizeof *table);
    for (size_t i = 0; i < count; i++) {
        size_t slot = first_slot(&old->items[places[i]], mask);
        while (table[slot] != NO_LINK) {
            slot = (slot + 1) & mask;
        }
        table[slot] = places[i];
    }
}

static uint32_t look_up(const uint32_t *table, size_t mask, const dem_links *old, const dem_link *link) {
    size_t slot = first_slot(link, mask);
    while (table[slot] != NO_LINK && memcmp(&old->items[table[slot]], link, sizeof *link) != 0) {
        slot = (slot + 1) & mask;
    }
    return table[slot];
}

bool clv_dem_recall_history(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    const dem_links *old = &work->old_links;
    dem_links *links = &block->links;
    size_t slots = 16;
    while (slots < 4 * old->history.count) {
        slots *= 2;
    }
    size_t most_links = old->count > links->count ? old->count : links->count;
    if (!clv_dem_reserve_history(dem, &links->history, old->history.count, error) ||
        !CLV_RESERVE(work->table, work->table_capacity, slots + most_links + 1, error)) {
        return false;
    }
    uint32_t *places = work->table + slots;
    fill_table(work->table, slots - 1, old, places, find_with_row(old, old->history.count, places));

    links->first_ticket = DEM_FIRST_TICKET;
    links->history.count = 0;
    size_t asking = find_with_row(links, 1, places);
    for (size_t i = 0; i < asking; i++) {
        uint32_t namesake = look_up(work->table, slots - 1, old, &links->items[places[i]]);
        links->tickets[places[i]] = 0;
        if (namesake != NO_LINK && links->history.count < old->history.count) {
            size_t row = dem_history_row(old, namesake);
            append_history(dem, links, places[i], old->history.rows + row * dem->history_size);
        }
    }
    return true;
}

void clv_dem_links_free(dem_links *links) {
    free(links->items);
    free(links->tickets);
    free(links->history.rows);
    *links = (dem_links){0};
}
