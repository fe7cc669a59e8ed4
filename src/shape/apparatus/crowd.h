/* A growing set of balls that says quickly whether one more would touch any. */
#pragma once

#include "shape/shape.h"

/* Start it as {.cell = about a ball's diameter}. A ball costs as much as the cells that it covers. */
typedef struct clv_crowd {
    double cell;
    clv_vec3 period; /* the length at which space repeats along each axis, or 0 */
    struct clv_crowd_entry *entries;
    size_t entry_count, entry_capacity;
    uint32_t *buckets; /* the last entry of each, counted from 1 */
    size_t bucket_count;
} clv_crowd;

bool clv_crowd_add(clv_crowd *crowd, clv_sphere ball, clv_error *error);
bool clv_crowd_touches(const clv_crowd *crowd, clv_sphere ball);

/* Whether it touches the periodic image of a ball that it is clear of as the two were given. */
bool clv_crowd_touches_image(const clv_crowd *crowd, clv_sphere ball);
void clv_crowd_free(clv_crowd *crowd);
