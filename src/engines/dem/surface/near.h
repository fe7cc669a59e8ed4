/* The matches of one pair that may touch soon: a Verlet list over features. */
#pragma once

#include <stdlib.h>

#include "engines/dem/surface/pair_frame.h"

typedef struct near_match {
    surface_match match;
    double safe_travel; /* the pair's travel before which it cannot touch */
} near_match;

typedef struct near_list {
    near_match *items;
    size_t count, capacity;
    size_t awake;       /* the first so many are tried in every step */
    double alarm;       /* the pair's travel at which one of the others is due */
    double expiry;      /* the pair's travel up to which no other match can touch */
    clv_vec3 direction; /* from b towards a, in which they were last found to overlap least */
} near_list;

typedef struct near_scratch {
    uint32_t *features;
    uint64_t *marks;
    unsigned char *packs;
    size_t feature_capacity, mark_capacity, pack_capacity;
    clv_triangle_list triangles;
} near_scratch;

static inline void near_scratch_free(near_scratch *scratch) {
    free(scratch->features);
    free(scratch->marks);
    free(scratch->packs);
    free(scratch->triangles.items);
}
