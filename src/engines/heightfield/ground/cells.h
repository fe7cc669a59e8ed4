/* What a cell of the ground sees round it, and how it changes. */
#pragma once

#include "engines/heightfield/ground/ground.h"

/* Opposite ways differ in their lowest bit. */
enum { CLV_E, CLV_W, CLV_N, CLV_S, CLV_NE, CLV_SW, CLV_NW, CLV_SE, CLV_NEIGHBOUR_COUNT, CLV_AXES = CLV_NE };

/* In place of a neighbour. */
enum { CLV_WALL_NEIGHBOUR = -1, CLV_VOID_NEIGHBOUR = -2 };

typedef struct clv_neighbourhood {
    int32_t cells[CLV_NEIGHBOUR_COUNT];
    double
        drops[CLV_NEIGHBOUR_COUNT]; /* of the standing layer, in quanta; negative uphill, and 0 at a wall */
    double threshold;               /* in quanta a cell */
} clv_neighbourhood;

void clv_find_rims(clv_ground *ground);
void clv_read_rim_neighbourhood(const clv_ground *ground, int32_t cell, clv_neighbourhood *around);

static inline void clv_inner_neighbours(const clv_ground *ground, int32_t cell,
                                        int32_t cells[CLV_NEIGHBOUR_COUNT]) {
    int32_t row = (int32_t)ground->plan.columns;
    const int32_t steps[CLV_NEIGHBOUR_COUNT] = {1, -1, row, -row, row + 1, -row - 1, row - 1, -row + 1};
    for (int way = 0; way < CLV_NEIGHBOUR_COUNT; way++) {
        cells[way] = cell + steps[way];
    }
}

static inline void clv_read_neighbourhood(const clv_ground *ground, int32_t cell, clv_neighbourhood *around) {
    around->threshold = CLV_QUANTA * (ground->slopes ? ground->slopes[cell] : ground->slope);
    if (ground->flags[cell] & CLV_CELL_RIM) {
        clv_read_rim_neighbourhood(ground, cell, around);
        return;
    }
    clv_inner_neighbours(ground, cell, around->cells);
    for (int way = 0; way < CLV_NEIGHBOUR_COUNT; way++) {
        around->drops[way] = (double)(ground->top[cell] - ground->top[around->cells[way]]);
    }
}

/* Between sweeps. Each wakes the cells that it may set moving. */
void clv_change_cell(clv_ground *ground, int32_t cell, int64_t standing, int64_t rolling);
void clv_block_cell(clv_ground *ground, int32_t cell, bool blocked);

/* In a sweep: passes each flux from a cell to its neighbour, in the layer whose changes are given. Where they
 * come to `available` or more, it passes just that, so that a cell ends bare. */
void clv_transfer_to_neighbours(clv_ground *ground, int32_t cell, const clv_neighbourhood *around,
                                const double *fluxes, int ways, int64_t available, int64_t *changes);

/* Makes the changes, and gives the quanta that went from cell to cell. */
int64_t clv_end_sweep(clv_ground *ground);
