/* A spatial hash of spheres, which says quickly whether one more would overlap any. */
#pragma once

#include "shape/shape.h"

/* Start it as {.cell = about a ball's diameter}. A ball costs as much as the cells that it covers. */
typedef struct clv_sphere_grid {
    double cell;
    clv_vec3 period; /* the length at which space repeats along each axis, or 0 */
    struct clv_sphere_grid_entry *entries;
    size_t entry_count, entry_capacity;
    uint32_t *buckets; /* the last entry of each, counted from 1 */
    size_t bucket_count;
} clv_sphere_grid;

bool clv_sphere_grid_add(clv_sphere_grid *grid, clv_sphere ball, clv_error *error);
bool clv_sphere_grid_overlaps(const clv_sphere_grid *grid, clv_sphere ball);

/* Whether it touches the periodic image of a ball that it is clear of as the two were given. */
bool clv_sphere_grid_overlaps_image(const clv_sphere_grid *grid, clv_sphere ball);
void clv_sphere_grid_free(clv_sphere_grid *grid);
