/* A square of integer heights on a flat floor, and the sweep that relaxes it. */
#pragma once

#include "base/error.h"
#include "engines/heightfield/tile.h"

/* No height may be greater, so that sums of fluxes fit in 32 bits. */
enum { CLV_FIELD_TOP = 1 << 30 };

typedef struct clv_tiled_field {
    int cells; /* along each side */
    clv_slope_limits limits;
    bool at_rest;

    /* Padded to whole tiles, with a rim of bare floor. */
    ptrdiff_t stride;
    int32_t *heights, *next;
    float *mobility;

    /* Flags for each tile, with a rim of tiles that never wake. */
    size_t tile_stride, tile_count;
    uint8_t *changed, *steep;
    uint32_t *awake;
    size_t awake_count;

    const clv_tile_kernels *kernels;
    int threads;
} clv_tiled_field;

/* All heights are 0. Set them with clv_tiled_field_cell, and then call clv_tiled_field_wake. */
bool clv_tiled_field_create(int cells, clv_slope_limits limits, int threads, clv_tiled_field *field,
                            clv_error *error);
void clv_tiled_field_free(clv_tiled_field *field);

/* Columns and rows from -1 to `cells` may be read. */
static inline int32_t *clv_tiled_field_cell(const clv_tiled_field *field, int column, int row) {
    return &field->heights[(row + 1) * field->stride + column + CLV_TILE_COLUMNS];
}

void clv_tiled_field_wake(clv_tiled_field *field);
void clv_tiled_field_sweep(clv_tiled_field *field);

int64_t clv_tiled_field_total(const clv_tiled_field *field);

/* Material on the outermost cells could leave the field. */
bool clv_tiled_field_touches_edge(const clv_tiled_field *field);
