/* The matches of one pair that may touch soon: a Verlet list over features. Each one that does not touch
 * sleeps until the pair has travelled far enough to bring it into contact. */
#pragma once

#include <stdlib.h>

#include "base/memory.h"
#include "engines/dem/surface/pair_frame.h"

/* So many infinite dues follow the last one, so that they can be read on lanes. */
enum { NEAR_PADDING = 8 };

typedef struct near_list {
    double expiry;  /* the pair's travel up to which no other match can touch */
    double start;   /* its travel when the list was made */
    float alarm;    /* the least of the dues */
    uint32_t awake; /* the first so many touched when last probed, and are never due */
    size_t count;
    float *dues; /* the travel since the start up to which each cannot touch */
    surface_match *matches;
    size_t due_capacity, match_capacity;
    clv_vec3 direction; /* from b towards a, in which they were last found to overlap least */
} near_list;

typedef struct near_scratch {
    uint32_t *features;
    uint64_t *marks;
    size_t feature_capacity, mark_capacity;
    clv_triangle_list triangles; /* of a mesh wall, near one grain */
    solid_sketch sketch;         /* of those triangles */
    size_t corner_capacity, ridge_capacity, facet_capacity;
} near_scratch;

/* A match is due once this has passed its entry. */
static inline float near_clock(const near_list *list, double travel) {
    return (float)(travel - list->start);
}

/* The pair's travel up to which no sleeping or unlisted match can touch. */
static inline double near_safe_travel(const near_list *list) {
    return surface_min(list->start + list->alarm, list->expiry);
}

static inline void near_set_due(near_list *list, size_t place, float due) {
    list->dues[place] = due;
    list->alarm = due < list->alarm ? due : list->alarm;
}

static inline bool near_reserve(near_list *list, size_t count, clv_error *error) {
    return (count + NEAR_PADDING <= list->due_capacity && count <= list->match_capacity) ||
           (CLV_RESERVE(list->dues, list->due_capacity, count + NEAR_PADDING, error) &&
            CLV_RESERVE(list->matches, list->match_capacity, count, error));
}

/* There must be room for it. */
static inline void near_append(near_list *list, surface_match match, float due) {
    list->matches[list->count] = match;
    near_set_due(list, list->count++, due);
}

/* After the last match has been appended. */
static inline void near_pad(near_list *list) {
    for (size_t i = 0; list->count > 0 && i < NEAR_PADDING; i++) {
        list->dues[list->count + i] = INFINITY;
    }
}

static inline void near_list_free(near_list *list) {
    free(list->dues);
    free(list->matches);
}

static inline void near_scratch_free(near_scratch *scratch) {
    free(scratch->features);
    free(scratch->marks);
    free(scratch->triangles.items);
    free(scratch->sketch.corners);
    free(scratch->sketch.ridges);
    free(scratch->sketch.facets);
}
