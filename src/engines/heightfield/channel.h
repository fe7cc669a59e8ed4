/* A box of loose material that slumps along x, away from a wall at x = 0. It is the same all along y, so one
 * row of cells stands for all. */
#pragma once

#include "model/world.h"
#include "state/grid.h"

typedef struct clv_channel {
    clv_grid grid;    /* whose heights are those of one row */
    double threshold; /* the drop from one cell to the next, m */
    bool at_rest;
} clv_channel;

double clv_channel_runout(double length, double flank_width);

/* Free it with clv_grid_free. */
bool clv_channel_create(double length, double width, double height, const clv_ca_options *options,
                        clv_channel *channel, clv_error *error);
void clv_channel_sweep(clv_channel *channel);

/* Makes a grid of all the rows. */
bool clv_channel_view(const clv_channel *channel, clv_grid *grid, clv_error *error);
