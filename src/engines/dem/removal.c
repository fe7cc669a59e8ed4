#include "engines/dem/removal.h"

#include <inttypes.h>

#include "base/memory.h"
#include "engines/dem/period.h"
#include "engines/dem/wet/soil.h"

/* For each old place or rank, and one more, how many before it stay. So one stays if the next is higher. */
typedef struct renumbering {
    uint32_t *places, *ranks;
} renumbering;

static bool stays(const uint32_t *numbers, size_t old) {
    return numbers[old + 1] > numbers[old];
}

static bool renumber(const dem_state *dem, const uint64_t *ids, size_t count, const renumbering *next,
                     clv_error *error) {
    size_t found = 0;
    for (size_t rank = 0; rank < dem->count; rank++) {
        found += found < count && dem->bodies[dem->places[rank]].id == ids[found];
        next->ranks[rank + 1] = (uint32_t)(rank + 1 - found);
    }
    if (found < count) {
        return clv_refuse(error, "grain %" PRIu64 " is not there to remove, or is out of order", ids[found]);
    }
    next->places[0] = 0;
    for (size_t i = 0; i < dem->count; i++) {
        next->places[i + 1] = next->places[i] + stays(next->ranks, dem->bodies[i].rank);
    }
    return true;
}

static void renumber_block(dem_block *block, const uint32_t *places) {
    dem_links *links = &block->links;
    for (size_t i = 0; i < links->count; i++) {
        dem_link *link = &links->items[i];
        bool on_wall = link->b & DEM_WALL_BIT;
        if (stays(places, link->a) && (on_wall || stays(places, link->b))) {
            link->a = places[link->a];
            link->b = on_wall ? link->b : places[link->b];
        } else {
            links->tickets[i] = 0;
        }
    }
    block->count = places[block->first + block->count] - places[block->first];
    block->first = places[block->first];
}

static void close_gaps(dem_state *dem, const renumbering *next) {
    for (size_t i = 0; i < dem->count; i++) {
        if (stays(next->places, i)) {
            size_t to = next->places[i];
            dem->bodies[to] = dem->bodies[i];
            dem->bodies[to].rank = next->ranks[dem->bodies[to].rank];
            dem->motions[to] = dem->motions[i];
            if (!dem->round) {
                dem->rotors[to] = dem->rotors[i];
            }
        }
    }
    dem->count = dem->blocked_count = next->places[dem->count];
    dem_index_bodies(dem);
}

bool clv_dem_remove_grains(dem_state *dem, const uint64_t *ids, size_t count, clv_error *error) {
    uint32_t *numbers = clv_allocate(2 * (dem->count + 1), sizeof *numbers, error);
    if (!numbers) {
        return false;
    }
    const renumbering next = {numbers, numbers + dem->count + 1};
    bool done = renumber(dem, ids, count, &next, error);
    if (done) {
        clv_dem_wrap_bodies(dem); /* books the sides that they have crossed */
        clv_dem_remove_soil(dem, next.ranks);
        for (size_t i = 0; i < dem->block_count; i++) {
            renumber_block(&dem->blocks[i], next.places);
        }
        close_gaps(dem, &next);
    }
    free(numbers);
    return done;
}
