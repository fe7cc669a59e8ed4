#include "engines/dem/neighbours/candidate_pairs.h"

#include <string.h>

#include "base/memory.h"
#include "engines/dem/geometry.h"

enum { CANDIDATES_PER_BLOCK_MAX = 8000000 };

#define NO_CANDIDATE UINT32_MAX

/* Grows by an eighth, not by half as other arrays do, because candidate pairs are most of a large run's
 * memory. */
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

static bool reserve_candidates(dem_neighbour_list *neighbours, size_t count, clv_error *error) {
    if (count > neighbours->capacity) {
        if (!resize(&neighbours->items, with_slack(count), sizeof *neighbours->items, error) ||
            !resize(&neighbours->history_slots, with_slack(count), sizeof *neighbours->history_slots,
                    error)) {
            return false;
        }
        neighbours->capacity = with_slack(count);
    }
    return true;
}

bool clv_dem_reserve_candidates(dem_block *block, size_t more, clv_error *error) {
    size_t needed = block->neighbours.count + more;
    if (needed > CANDIDATES_PER_BLOCK_MAX) {
        return clv_fail(error, "the grains lie inside each other, with over %d near points",
                        CANDIDATES_PER_BLOCK_MAX);
    }
    return reserve_candidates(&block->neighbours, needed, error);
}

/* Gives a candidate pair the next row, for which there is room. */
static void append_history(const dem_state *dem, dem_neighbour_list *neighbours, size_t candidate,
                           const void *row) {
    enum { PIECE = 32 }; /* a copy of known size needs no call */
    unsigned char *to = neighbours->history.rows + neighbours->history.count * dem->history_size;
    for (size_t at = 0; at < dem->history_size; at += PIECE) {
        memcpy(to + at, (const unsigned char *)row + at, PIECE);
    }
    neighbours->history_slots[candidate] = DEM_FIRST_HISTORY_SLOT + (uint32_t)neighbours->history.count++;
}

bool clv_dem_keep_candidate(const dem_state *dem, dem_neighbour_list *neighbours,
                            dem_candidate_pair candidate, const void *history, clv_error *error) {
    if (!reserve_candidates(neighbours, neighbours->count + 1, error) ||
        !clv_dem_reserve_history(dem, &neighbours->history, neighbours->count + 1, error)) {
        return false;
    }
    neighbours->first_history_slot = DEM_FIRST_HISTORY_SLOT;
    neighbours->items[neighbours->count] = candidate;
    append_history(dem, neighbours, neighbours->count++, history);
    return true;
}

/* The row of a bond or bridge that ended in the last step has no candidate pair, and is left out. */
bool clv_dem_name_contacts(const dem_state *dem, const dem_block *block, dem_neighbour_list *named,
                           clv_error *error) {
    const dem_neighbour_list *neighbours = &block->neighbours;
    for (size_t i = 0; i < neighbours->count; i++) {
        size_t row = dem_history_row(neighbours, i);
        if (row < neighbours->history.count &&
            !clv_dem_keep_candidate(dem, named, neighbours->items[i],
                                    neighbours->history.rows + row * dem->history_size, error)) {
            return false;
        }
    }
    return !dem->geometry->name_residents || dem->geometry->name_residents(dem, block, named, error);
}

bool clv_dem_evict_residents(const dem_state *dem, dem_block *block, clv_error *error) {
    if (!dem->geometry->name_residents || !block->lists) {
        return true;
    }
    dem_neighbour_list named = {0};
    if (!clv_dem_name_contacts(dem, block, &named, error)) {
        clv_dem_neighbour_list_free(&named);
        return false;
    }
    clv_dem_neighbour_list_free(&block->neighbours);
    block->neighbours = named;
    dem->geometry->free_lists(block->lists);
    block->lists = NULL;
    return true;
}

static size_t first_slot(const dem_candidate_pair *candidate, size_t mask) {
    uint64_t mixed = candidate->a * 0x9e3779b97f4a7c15U + candidate->b * 0xbf58476d1ce4e5b9U +
                     candidate->feature * 0x94d049bb133111ebU;
    return (mixed >> 36U) & mask;
}

/* Writes the places of the candidate pairs whose row is below `rows`, without a branch, and counts them. */
static size_t find_with_row(const dem_neighbour_list *neighbours, size_t rows, uint32_t *places) {
    const dem_neighbour_list copy = *neighbours; /* which the stores cannot be taken to change */
    size_t count = 0;
    for (size_t i = 0; i < copy.count; i++) {
        places[count] = (uint32_t)i;
        count += dem_history_row(&copy, i) < rows;
    }
    return count;
}

static void fill_table(uint32_t *table, size_t mask, const dem_neighbour_list *old, const uint32_t *places,
                       size_t count) {
    memset(table, 0xff, (mask + 1) * sizeof *table);
    for (size_t i = 0; i < count; i++) {
        size_t slot = first_slot(&old->items[places[i]], mask);
        while (table[slot] != NO_CANDIDATE) {
            slot = (slot + 1) & mask;
        }
        table[slot] = places[i];
    }
}

static uint32_t look_up(const uint32_t *table, size_t mask, const dem_neighbour_list *old,
                        const dem_candidate_pair *candidate) {
    size_t slot = first_slot(candidate, mask);
    while (table[slot] != NO_CANDIDATE &&
           memcmp(&old->items[table[slot]], candidate, sizeof *candidate) != 0) {
        slot = (slot + 1) & mask;
    }
    return table[slot];
}

bool clv_dem_recall_history(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    const dem_neighbour_list *old = &work->old_neighbours;
    dem_neighbour_list *neighbours = &block->neighbours;
    size_t slots = 16;
    while (slots < 4 * old->history.count) {
        slots *= 2;
    }
    size_t most_candidates = old->count > neighbours->count ? old->count : neighbours->count;
    if (!clv_dem_reserve_history(dem, &neighbours->history, old->history.count, error) ||
        !CLV_RESERVE(work->table, work->table_capacity, slots + most_candidates + 1, error)) {
        return false;
    }
    uint32_t *places = work->table + slots;
    fill_table(work->table, slots - 1, old, places, find_with_row(old, old->history.count, places));

    neighbours->first_history_slot = DEM_FIRST_HISTORY_SLOT;
    neighbours->history.count = 0;
    size_t asking = find_with_row(neighbours, 1, places);
    for (size_t i = 0; i < asking; i++) {
        uint32_t same_pair = look_up(work->table, slots - 1, old, &neighbours->items[places[i]]);
        neighbours->history_slots[places[i]] = 0;
        if (same_pair != NO_CANDIDATE && neighbours->history.count < old->history.count) {
            size_t row = dem_history_row(old, same_pair);
            append_history(dem, neighbours, places[i], old->history.rows + row * dem->history_size);
        }
    }
    return true;
}

void clv_dem_neighbour_list_free(dem_neighbour_list *neighbours) {
    free(neighbours->items);
    free(neighbours->history_slots);
    free(neighbours->history.rows);
    *neighbours = (dem_neighbour_list){0};
}
