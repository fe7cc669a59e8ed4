/* The two halves of a sweep, on one tile. Both read one cell beyond the tile on every side. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CLV_TILE_COLUMNS = 16, CLV_TILE_ROWS = 8 };

/* In quanta of height per cell. */
typedef struct clv_slope_limits {
    float threshold; /* material moves above this */
    float rest;      /* a little higher, because the threshold itself is only approached */
} clv_slope_limits;

typedef struct clv_tile_kernels {
    /* Finds the share of each drop that a cell will pass on. True if any cell is too steep for rest. */
    bool (*assess)(const int32_t *heights, float *mobility, ptrdiff_t stride, clv_slope_limits limits);

    /* True if any height changed. */
    bool (*move)(const int32_t *heights, const float *mobility, int32_t *next, ptrdiff_t stride);
} clv_tile_kernels;

extern const clv_tile_kernels clv_tile_portable;
extern const clv_tile_kernels clv_tile_avx2;
