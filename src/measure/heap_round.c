#include "measure/heap_steps.h"

#include <math.h>
#include <stdlib.h>

#include "measure/heap_profile.h"

static double furthest_cell(const clv_grid *deposit, const clv_heap *heap) {
    double furthest_squared = 0;
    for (size_t row = 0; row < deposit->rows; row++) {
        double dy = clv_grid_y(deposit, row) - heap->centre_y_m;
        for (size_t column = 0; column < deposit->columns; column++) {
            double dx = clv_grid_x(deposit, column) - heap->centre_x_m;
            if (deposit->heights[row * deposit->columns + column] > 0) {
                furthest_squared = fmax(furthest_squared, dx * dx + dy * dy);
            }
        }
    }
    return sqrt(furthest_squared);
}

/* Bare floor lies beyond the grid. */
static double thickness_at(const clv_grid *grid, long column, long row) {
    bool inside = column >= 0 && column < (long)grid->columns && row >= 0 && row < (long)grid->rows;
    return inside ? grid->heights[(size_t)row * grid->columns + (size_t)column] : 0;
}

static size_t octant(double dx, double dy) {
    return (dx < 0 ? 4U : 0U) + (dy < 0 ? 2U : 0U) + (fabs(dx) < fabs(dy) ? 1U : 0U);
}

static void average_rings(const clv_grid *deposit, clv_ring *rings, clv_heap *heap) {
    double cells_per_ring = heap->ring_m / deposit->cell;
    double centre_column = (heap->centre_x_m - clv_grid_x(deposit, 0)) / deposit->cell;
    double centre_row = (heap->centre_y_m - clv_grid_y(deposit, 0)) / deposit->cell;
    long reach = (long)((double)heap->ring_count * cells_per_ring) + 2;
    for (long row = (long)centre_row - reach; row <= (long)centre_row + reach; row++) {
        for (long column = (long)centre_column - reach; column <= (long)centre_column + reach; column++) {
            double dx = (double)column - centre_column;
            double dy = (double)row - centre_row;
            size_t index = (size_t)(sqrt(dx * dx + dy * dy) / cells_per_ring);
            if (index < heap->ring_count) {
                clv_ring_add(&rings[index], octant(dx, dy), thickness_at(deposit, column, row));
            }
        }
    }
}

bool clv_measure_round_deposit(const clv_grid *deposit, double grain_size, clv_heap *heap, clv_error *error) {
    if (!clv_find_centroid(deposit, heap)) {
        return true;
    }
    clv_rings rings = {.deposit = deposit,
                       .grain_size = grain_size,
                       .sector_count = CLV_SECTORS,
                       .samples_in_peak = M_PI * pow(grain_size / deposit->cell, 2)};
    if (!clv_rings_allocate(&rings, furthest_cell(deposit, heap), heap, error)) {
        return false;
    }
    average_rings(deposit, rings.ring, heap);
    clv_read_profile(&rings, heap);
    free(rings.ring);
    return true;
}
