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
    bool folded; /* the heights are symmetric about the south-west corner of cell (cells / 2, cells / 2) */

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

static inline ptrdiff_t clv_tiled_field_index(const clv_tiled_field *field, int column, int row) {
    return (row + 1) * field->stride + column + CLV_TILE_COLUMNS;
}

/* Columns and rows from -1 to `cells` may be read. */
static inline int32_t *clv_tiled_field_cell(const clv_tiled_field *field, int column, int row) {
    return &field->heights[clv_tiled_field_index(field, column, row)];
}

/* Cells are counted from the one whose south-west corner is the axis. In the octant, 0 <= north <= east. */
typedef struct clv_octant_cell {
    int east, north;
} clv_octant_cell;

static inline clv_octant_cell clv_fold_to_octant(int east, int north) {
    int x = east < 0 ? -1 - east : east, y = north < 0 ? -1 - north : north;
    return (clv_octant_cell){x > y ? x : y, x > y ? y : x};
}

void clv_tiled_field_wake(clv_tiled_field *field);

/* Short of rest, a sweep of a folded field renews only an octant. Unfold it before reading the others. */
void clv_tiled_field_sweep(clv_tiled_field *field);
void clv_tiled_field_unfold(clv_tiled_field *field);

int64_t clv_tiled_field_total(const clv_tiled_field *field);

/* Material on the outermost cells could leave the field. */
bool clv_tiled_field_touches_edge(const clv_tiled_field *field);
