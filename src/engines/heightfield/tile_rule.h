/* The isotropic rule (docs/heightfield.md), compiled once for each instruction set.
 *
 * Heights are integers and every flux is truncated to one, so mass is exact and sums need no order. Both
 * cells of an edge work out its flux from the same numbers, so a cell writes only to itself. Nothing here
 * branches, which lets the compiler put a cell in each lane, and every operation is correctly rounded, so
 * that every instruction set gives the same bits. */
#pragma once

#include <math.h>

#include "engines/heightfield/tile.h"

/* The weights of the eight neighbours sum to 5, so at this rate no cell sinks below its lowest neighbour. */
static const float greatest_mobility = 0.2F;
static const float diagonal_weight = 0.25F;

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline float smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float drop_to(const int32_t *cell, ptrdiff_t neighbour) {
    int32_t drop = cell[0] - cell[neighbour];
    return (float)(drop > 0 ? drop : 0);
}

/* Of the steepest descent across the two triangular facets beside an axis. */
static inline float facet_slope_squared(float along, float diagonal, float other_diagonal) {
    float across = smaller(larger(larger(diagonal, other_diagonal), along) - along, along);
    return along * along + across * across;
}

static inline float steepest_descent(const int32_t *cell, ptrdiff_t stride) {
    float north_east = drop_to(cell, stride + 1);
    float north_west = drop_to(cell, stride - 1);
    float south_east = drop_to(cell, -stride + 1);
    float south_west = drop_to(cell, -stride - 1);
    float east = facet_slope_squared(drop_to(cell, 1), north_east, south_east);
    float west = facet_slope_squared(drop_to(cell, -1), north_west, south_west);
    float north = facet_slope_squared(drop_to(cell, stride), north_east, north_west);
    float south = facet_slope_squared(drop_to(cell, -stride), south_east, south_west);
    float diagonal = larger(larger(north_east, north_west), larger(south_east, south_west));
    float facets = larger(larger(east, west), larger(north, south));
    return sqrtf(larger(facets, diagonal * diagonal / 2));
}

static inline bool any_column(const int32_t flags[CLV_TILE_COLUMNS]) {
    int32_t any = 0;
    for (int column = 0; column < CLV_TILE_COLUMNS; column++) {
        any |= flags[column];
    }
    return any != 0;
}

static inline bool assess_tile(const int32_t *restrict heights, float *restrict mobility, ptrdiff_t stride,
                               clv_slope_limits limits) {
    int32_t steep[CLV_TILE_COLUMNS] = {0};
    for (ptrdiff_t row = 0; row < CLV_TILE_ROWS; row++) {
#pragma omp simd
        for (ptrdiff_t column = 0; column < CLV_TILE_COLUMNS; column++) {
            ptrdiff_t cell = row * stride + column;
            float slope = larger(steepest_descent(&heights[cell], stride), limits.threshold);
            mobility[cell] = greatest_mobility * (slope - limits.threshold) / slope;
            steep[column] |= slope > limits.rest;
        }
    }
    return any_column(steep);
}

/* Negative where the neighbour is the higher cell, whose mobility then counts. */
static inline int32_t outflow(const int32_t *cell, const float *mobility, ptrdiff_t neighbour, float weight) {
    int32_t drop = cell[0] - cell[neighbour];
    float own = mobility[0];
    float other = mobility[neighbour];
    return (int32_t)((drop < 0 ? other : own) * (weight * (float)drop));
}

static inline int32_t net_outflow(const int32_t *cell, const float *mobility, ptrdiff_t stride) {
    int32_t axes = outflow(cell, mobility, 1, 1) + outflow(cell, mobility, -1, 1) +
                   outflow(cell, mobility, stride, 1) + outflow(cell, mobility, -stride, 1);
    int32_t diagonals = outflow(cell, mobility, stride + 1, diagonal_weight) +
                        outflow(cell, mobility, stride - 1, diagonal_weight) +
                        outflow(cell, mobility, -stride + 1, diagonal_weight) +
                        outflow(cell, mobility, -stride - 1, diagonal_weight);
    return axes + diagonals;
}

static inline bool move_tile(const int32_t *restrict heights, const float *restrict mobility,
                             int32_t *restrict next, ptrdiff_t stride) {
    int32_t changed[CLV_TILE_COLUMNS] = {0};
    for (ptrdiff_t row = 0; row < CLV_TILE_ROWS; row++) {
#pragma omp simd
        for (ptrdiff_t column = 0; column < CLV_TILE_COLUMNS; column++) {
            ptrdiff_t cell = row * stride + column;
            int32_t loss = net_outflow(&heights[cell], &mobility[cell], stride);
            next[cell] = heights[cell] - loss;
            changed[column] |= loss;
        }
    }
    return any_column(changed);
}
