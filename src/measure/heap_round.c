#include "measure/heap_steps.h"

#include <math.h>
#include <stdlib.h>

#include "measure/heap_profile.h"

enum { BATCH = 64 };

/* In each row it is the first or the last. */
static double furthest_cell(const clv_grid *deposit, clv_cell_box box, const clv_heap *heap) {
    double furthest_squared = 0;
    for (size_t row = box.first_row; row < box.end_row; row++) {
        const double *heights = deposit->heights + row * deposit->columns;
        size_t first = box.first_column, end = box.end_column;
        while (first < end && !(heights[first] > 0)) {
            first++;
        }
        while (first < end && !(heights[end - 1] > 0)) {
            end--;
        }
        if (first < end) {
            double dy = clv_grid_y(deposit, row) - heap->centre_y_m;
            double dx = fmax(fabs(clv_grid_x(deposit, first) - heap->centre_x_m),
                             fabs(clv_grid_x(deposit, end - 1) - heap->centre_x_m));
            furthest_squared = fmax(furthest_squared, dx * dx + dy * dy);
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

/* Each row goes only as far as the rings. The cells' rings are found in batches, on SIMD lanes. */
static void average_rings(const clv_grid *deposit, clv_ring *rings, const clv_heap *heap) {
    const clv_grid grid = *deposit;
    const double cells_per_ring = heap->ring_m / grid.cell;
    const double centre_column = (heap->centre_x_m - clv_grid_x(&grid, 0)) / grid.cell;
    const double centre_row = (heap->centre_y_m - clv_grid_y(&grid, 0)) / grid.cell;
    const int ring_count = (int)heap->ring_count, reach = (int)(ring_count * cells_per_ring) + 2;
    for (int row = (int)centre_row - reach; row <= (int)centre_row + reach; row++) {
        const double dy = row - centre_row;
        const int across = (int)sqrt(fmax(0, (double)reach * reach - dy * dy)) + 2;
        const int end = (int)centre_column + across + 1;
        for (int first = (int)centre_column - across; first < end; first += BATCH) {
            const int count = end - first < BATCH ? end - first : BATCH;
            int indices[BATCH];
            for (int i = 0; i < count; i++) {
                double dx = first + i - centre_column;
                indices[i] = (int)(sqrt(dx * dx + dy * dy) / cells_per_ring);
            }
            for (int i = 0; i < count; i++) {
                if (indices[i] < ring_count) {
                    clv_ring_add(&rings[indices[i]], octant(first + i - centre_column, dy),
                                 thickness_at(&grid, first + i, row));
                }
            }
        }
    }
}

bool clv_measure_round_deposit(const clv_grid *deposit, clv_cell_box box, double grain_size, clv_heap *heap,
                               clv_error *error) {
    if (!clv_find_centroid(deposit, box, heap)) {
        return true;
    }
    clv_rings rings = {.deposit = deposit,
                       .grain_size = grain_size,
                       .sector_count = CLV_SECTORS,
                       .samples_in_peak = M_PI * pow(grain_size / deposit->cell, 2)};
    if (!clv_rings_allocate(&rings, furthest_cell(deposit, box, heap), heap, error)) {
        return false;
    }
    average_rings(deposit, rings.ring, heap);
    clv_read_profile(&rings, heap);
    free(rings.ring);
    return true;
}
