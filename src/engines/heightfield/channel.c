#include "engines/heightfield/channel.h"

#include <string.h>

#include "base/memory.h"
#include "engines/heightfield/slump.h"

enum { MOST_COLUMNS = 4096, MOST_CELLS = 8192 * 8192 };

/* With equal rows the rule's flux along the axis and two diagonals is 0.2 (1 + 1/4 + 1/4) of the excess drop.
 */
static const double mobility = 0.3;

/* The wedge, or the wedge with a flat top, that has the box's area and the threshold's slope. */
double clv_channel_runout(double length, double flank_width) {
    return flank_width >= 2 * length ? sqrt(2 * length * flank_width) : length + flank_width / 2;
}

bool clv_channel_create(double length, double width, double height, const clv_ca_options *options,
                        clv_channel *channel, clv_error *error) {
    double slope = tan(clv_radians(options->angle_deg));
    double runout = clv_channel_runout(length, height / slope);
    double widest_cell = clv_slump_cell(runout, clv_slump_cells(runout, height / slope, options));
    double rows = ceil(width / widest_cell);
    double cell = width / rows;
    double columns = ceil(runout / cell) + 4;
    if (!(columns <= MOST_COLUMNS && rows * columns <= MOST_CELLS)) {
        return clv_refuse(
            error,
            "a channel %g m wide with a run-out of %g m needs %.0f by %.0f cells, which is too many for "
            "the automaton: change its width or lower ca.cells",
            width, runout, columns, rows);
    }
    *channel = (clv_channel){
        .grid = {.columns = (size_t)columns, .rows = (size_t)rows, .south = -width / 2, .cell = cell},
        .threshold = slope * cell};
    channel->grid.heights = clv_allocate(channel->grid.columns, sizeof(double), error);
    for (size_t i = 0; channel->grid.heights && i < channel->grid.columns; i++) {
        channel->grid.heights[i] = height * fmin(fmax(length / cell - (double)i, 0), 1);
    }
    return channel->grid.heights != NULL;
}

/* The heights fall along x from the start, and at this mobility they always will. */
void clv_channel_sweep(clv_channel *channel) {
    double *heights = channel->grid.heights;
    double inflow = 0, steepest = 0;
    for (size_t i = 0; i + 1 < channel->grid.columns; i++) {
        double excess = heights[i] - heights[i + 1] - channel->threshold;
        double outflow = excess > 0 ? mobility * excess : 0;
        steepest = excess > steepest ? excess : steepest;
        heights[i] += inflow - outflow;
        inflow = outflow;
    }
    heights[channel->grid.columns - 1] += inflow;
    channel->at_rest = steepest <= CLV_REST_TOLERANCE * channel->threshold;
}

bool clv_channel_view(const clv_channel *channel, clv_grid *grid, clv_error *error) {
    *grid = channel->grid;
    grid->heights = NULL;
    if (!clv_grid_allocate(grid, error)) {
        return false;
    }
    for (size_t row = 0; row < grid->rows; row++) {
        memcpy(&grid->heights[row * grid->columns], channel->grid.heights, grid->columns * sizeof(double));
    }
    return true;
}
