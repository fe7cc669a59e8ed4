#include "neighbours/partition.h"

#include <math.h>

#include "base/thread_pool.h"

enum { LEAF_SIZE = 40 };

static int longest_side(const clv_spot *spots, size_t count) {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            low[k] = spots[i].at[k] < low[k] ? spots[i].at[k] : low[k];
            high[k] = spots[i].at[k] > high[k] ? spots[i].at[k] : high[k];
        }
    }
    int longest = high[1] - low[1] > high[0] - low[0] ? 1 : 0;
    return high[2] - low[2] > high[longest] - low[longest] ? 2 : longest;
}

/* Moves the spots below the bound to the front, without a branch, and counts them. */
static size_t gather_below(clv_spot *spots, size_t count, int axis, float bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        clv_spot spot = spots[i];
        size_t is_below = spots[i].at[axis] < bound;
        spots[i] = spots[below];
        spots[below] = spot;
        below += is_below;
    }
    return below;
}

/* Quickselect: puts the `wanted` lowest spots first. */
static void select_lowest(clv_spot *spots, size_t count, size_t wanted, int axis) {
    while (wanted > 0 && wanted < count) {
        float pivot = spots[wanted].at[axis];
        size_t below = gather_below(spots, count, axis, pivot);
        if (below == 0) {
            below = gather_below(spots, count, axis, nextafterf(pivot, INFINITY));
            if (below == 0 || below >= wanted) {
                return; /* the cut falls among equal values */
            }
        }
        if (wanted <= below) {
            count = below;
        } else {
            spots += below;
            count -= below;
            wanted -= below;
        }
    }
}

static void halve_part(clv_spot *spots, size_t count, size_t part_count, size_t part) {
    size_t first = clv_part_start(count, part_count, part);
    size_t middle = clv_part_start(count, 2 * part_count, 2 * part + 1);
    size_t end = clv_part_start(count, part_count, part + 1);
    select_lowest(spots + first, end - first, middle - first, longest_side(spots + first, end - first));
}

typedef struct level {
    clv_spot *spots;
    size_t count, parts;
} level;

static void halve_parts(void *context, size_t first, size_t end, int thread) {
    const level *cut = context;
    (void)thread;
    for (size_t part = first; part < end; part++) {
        halve_part(cut->spots, cut->count, cut->parts, part);
    }
}

void clv_partition(clv_spot *spots, size_t count, size_t part_count, int threads) {
    for (size_t parts = 1; parts < part_count || count / parts > LEAF_SIZE; parts *= 2) {
        clv_parallel_for(parts, 1, threads, halve_parts, &(level){spots, count, parts});
    }
}
