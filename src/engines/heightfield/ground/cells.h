/* What a cell of the ground sees round it, and how it changes. */
#pragma once

#include "engines/heightfield/ground/ground.h"

/* Opposite ways differ in their lowest bit. */
enum { CLV_E, CLV_W, CLV_N, CLV_S, CLV_NE, CLV_SW, CLV_NW, CLV_SE, CLV_WAYS, CLV_AXES = CLV_NE };

/* In place of a neighbour. */
enum { CLV_WALL_THERE = -1, CLV_VOID_THERE = -2 };

typedef struct clv_surroundings {
    int32_t cells[CLV_WAYS];
    double drops[CLV_WAYS]; /* of the standing layer, in quanta; negative uphill, and 0 at a wall */
    double threshold;       /* in quanta a cell */
} clv_surroundings;

void clv_find_rims(clv_ground *ground);
void clv_survey_rim(const clv_ground *ground, int32_t cell, clv_surroundings *around);

static inline void clv_inner_neighbours(const clv_ground *ground, int32_t cell, int32_t cells[CLV_WAYS]) {
    int32_t row = (int32_t)ground->plan.columns;
    const int32_t steps[CLV_WAYS] = {1, -1, row, -row, row + 1, -row - 1, row - 1, -row + 1};
    for (int way = 0; way < CLV_WAYS; way++) {
        cells[way] = cell + steps[way];
    }
}

static inline void clv_survey_cell(const clv_ground *ground, int32_t cell, clv_surroundings *around) {
    around->threshold = CLV_QUANTA * (ground->slopes ? ground->slopes[cell] : ground->slope);
    if (ground->flags[cell] & CLV_CELL_RIM) {
        clv_survey_rim(ground, cell, around);
        return;
    }
    clv_inner_neighbours(ground, cell, around->cells);
    for (int way = 0; way < CLV_WAYS; way++) {
        around->drops[way] = (double)(ground->top[cell] - ground->top[around->cells[way]]);
    }
}

/* Between sweeps. Each wakes the cells that it may set moving. */
void clv_change_cell(clv_ground *ground, int32_t cell, int64_t standing, int64_t rolling);
void clv_block_cell(clv_ground *ground, int32_t cell, bool blocked);

/* In a sweep: passes each flux from a cell to its neighbour, in the layer whose changes are given. Where they
 * come to `available` or more, it passes just that, so that a cell ends bare. */
void clv_pass_on(clv_ground *ground, int32_t cell, const clv_surroundings *around, const double *fluxes,
                 int ways, int64_t available, int64_t *changes);

/* Makes the changes, and gives the quanta that went from cell to cell. */
int64_t clv_end_sweep(clv_ground *ground);
