/* The state of a Bullet run on this side of the shim. */
#pragma once

#include "engine/engine.h"
#include "engines/bullet/walls.h"

typedef struct bullet {
    const clv_world *world;
    clv_shim *shim;
    clv_bullet_units units;
    clv_grain *grains; /* as they were added; the shim has their motion */
    size_t grain_count, grain_capacity;
    clv_bullet_walls walls;
    size_t loaded;
    double overlap_max, dissipated, wall_work;
} bullet;

/* Hands a shape to the shim as convex pieces, each a core with a radius. */
bool clv_bullet_add_shape(clv_shim *shim, const clv_shape *shape, clv_error *error);
bool clv_bullet_add_grains(bullet *self, const clv_grain *grains, size_t count, clv_error *error);

bool clv_bullet_save(const void *engine, clv_archive *archive, clv_error *error);
bool clv_bullet_load(void *engine, const clv_past *past, clv_archive *archive, clv_error *error);
