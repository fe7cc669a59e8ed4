#include "plain_sweep.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

/* Anticlockwise from the east, so the even ones are axes. */
enum { NEIGHBOURS = 8 };
static const int east[NEIGHBOURS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int north[NEIGHBOURS] = {0, 1, 1, 1, 0, -1, -1, -1};

static float maximum(float a, float b) {
    return a > b ? a : b;
}

static float slope_of(const float drops[NEIGHBOURS]) {
    float squared = 0;
    for (int axis = 0; axis < NEIGHBOURS; axis += 2) {
        float diagonal = drops[axis + 1];
        float across =
            maximum(0, maximum(diagonal, drops[(axis + NEIGHBOURS - 1) % NEIGHBOURS]) - drops[axis]);
        across = across < drops[axis] ? across : drops[axis];
        squared = maximum(squared, drops[axis] * drops[axis] + across * across);
        squared = maximum(squared, diagonal * diagonal / 2);
    }
    return sqrtf(squared);
}

/* Returns the cell's slope. */
static float shed(const int32_t *cell, int32_t *next, ptrdiff_t stride, float threshold) {
    float drops[NEIGHBOURS];
    for (int n = 0; n < NEIGHBOURS; n++) {
        drops[n] = maximum(0, (float)(*cell - cell[north[n] * stride + east[n]]));
    }
    float slope = slope_of(drops);
    if (slope > threshold) {
        float mobility = 0.2F * (slope - threshold) / slope;
        for (int n = 0; n < NEIGHBOURS; n++) {
            int32_t flux = (int32_t)(mobility * (n % 2 ? 0.25F : 1) * drops[n]);
            *next -= flux;
            next[north[n] * stride + east[n]] += flux;
        }
    }
    return slope;
}

bool relax_plainly(clv_tiled_field *field, size_t *sweeps, clv_error *error) {
    size_t count = (size_t)field->stride * ((size_t)field->cells + 2);
    int32_t *next = clv_duplicate(field->heights, count, sizeof *next, error);
    if (!next) {
        return false;
    }
    for (*sweeps = 0;; ++*sweeps) {
        float steepest = 0;
        for (int row = 0; row < field->cells; row++) {
            for (int column = 0; column < field->cells; column++) {
                const int32_t *cell = clv_tiled_field_cell(field, column, row);
                float slope =
                    shed(cell, &next[cell - field->heights], field->stride, field->limits.threshold);
                steepest = maximum(steepest, slope);
            }
        }
        if (steepest <= field->limits.rest) {
            free(next);
            return true;
        }
        memcpy(field->heights, next, count * sizeof *next);
    }
}

uint64_t hash_of_heights(const clv_tiled_field *field) {
    uint64_t hash = 0;
    for (int row = 0; row < field->cells; row++) {
        hash =
            clv_hash_bytes(hash, clv_tiled_field_cell(field, 0, row), (size_t)field->cells * sizeof(int32_t));
    }
    return hash;
}
