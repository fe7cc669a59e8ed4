/* What a tool does to the cells under it, at once. Places are in cell widths from the ground's corner. A cell
 * is under a tool where its centre is. */
#pragma once

#include "engines/heightfield/ground/ground.h"

/* From `near` up to `far` along a line. */
typedef struct clv_strip {
    clv_vec3 origin, direction;
    double near, far, width;
} clv_strip;

/* Each lists cells that have ground. The list is good until the next, or until a sweep. A disc always takes
 * the cell of its centre. */
clv_cell_list clv_cells_of_disc(clv_ground *ground, clv_vec3 centre, double width);
clv_cell_list clv_cells_of_strip(clv_ground *ground, const clv_strip *strip);

/* The nearest, for a place on the border. */
int32_t clv_cell_at(const clv_ground *ground, clv_vec3 place);

/* Evenly, and into the rolling layer where there is one. With no cells it is spilled. */
void clv_spread(clv_ground *ground, clv_cell_list cells, int64_t amount);

int64_t clv_loose_above(const clv_ground *ground, clv_cell_list cells, int64_t level);

/* Takes what is loose above the level, or the uppermost `room` of that, and gives the amount. */
int64_t clv_cut(clv_ground *ground, clv_cell_list cells, int64_t level, int64_t room);

/* Moves a blade through the strip, and leaves it standing at the far end, where `blade` says. One of no width
 * is lifted. */
void clv_push(clv_ground *ground, const clv_strip *strip, int64_t level, clv_strip *blade);
void clv_lift(clv_ground *ground, clv_strip *blade);
