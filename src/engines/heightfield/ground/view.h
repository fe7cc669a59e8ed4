/* The automaton's ground at one moment, and the avalanches that it has recorded. */
#pragma once

#include "state/grid.h"

/* What followed one drop. The first three are 0 where nothing moved. */
typedef struct clv_avalanche {
    double duration;         /* steps in which something moved */
    double area;             /* cells that gave or took */
    double mass;             /* the sum of every transfer between cells, as a volume, m3 */
    double dropped, spilled; /* what set it off, and what left the ground in it, m3 */
} clv_avalanche;

/* The grids are its own, and NaN where there is no ground. The lists last until the engine next changes. */
typedef struct clv_ground_view {
    clv_grid surface; /* its elevation */
    clv_grid loose;   /* the thickness on the bed, with what is rolling */
    clv_grid change;  /* since the ground was added */
    const clv_avalanche *avalanches;
    size_t avalanche_count;
    const float *flow; /* m3 moved in each step, with the first avalanches laid end to end */
    size_t flow_count;
} clv_ground_view;

static inline void clv_ground_view_free(clv_ground_view *view) {
    clv_grid_free(&view->surface);
    clv_grid_free(&view->loose);
    clv_grid_free(&view->change);
}
