#include "engines/heightfield/ground/column.h"

#include "base/memory.h"
#include "engines/heightfield/channel.h"
#include "engines/heightfield/slump.h"

/* The room that is left round the cone of the threshold: in its run-outs, since the paper's rule rests lower
 * and stretched, and in the lengths v / gamma over which BCRE's rolling layer comes to rest. */
static const double RUNOUTS = 1.4, ROLLING_LENGTHS = 4;

static double runout_of(const clv_enclosure *column, double height, double slope) {
    return column->radius > 0 ? clv_slump_runout(column->radius, height, slope)
                              : clv_channel_runout(column->length, height / slope);
}

/* With which the isotropic rule would lay the column on a grid that has this room. */
static clv_ca_options roomy_options(const clv_ca_options *options, const clv_enclosure *column,
                                    double height) {
    double slope = tan(clv_radians(options->angle_deg)), gentler = slope;
    double start = column->radius + column->length;
    double runout = runout_of(column, height, slope);
    double room = fmin(RUNOUTS * runout, start + 4 * (runout - start)) +
                  (options->rule == CLV_RULE_BCRE ? ROLLING_LENGTHS * options->speed / options->exchange : 0);
    while (runout_of(column, height, gentler) < room) {
        gentler *= 0.98;
    }
    return (clv_ca_options){.angle_deg = clv_degrees(atan(gentler)),
                            .cells = clv_slump_cells(room, room - start, options)};
}

static bool draw_column(const clv_ca_options *options, const clv_enclosure *column, double height,
                        clv_grid *grid, clv_error *error) {
    if (column->radius > 0) {
        clv_slump slump = {0};
        bool drawn = clv_slump_create(column->radius, height, options, 1, &slump, error) &&
                     clv_slump_view(&slump, grid, error);
        clv_tiled_field_free(&slump.field);
        return drawn;
    }
    clv_channel channel = {0};
    bool ok = clv_channel_create(column->length, column->width, height, options, &channel, error);
    *grid = channel.grid;
    grid->rows = 1;
    return ok;
}

bool clv_lay_column(clv_terrain_state *terrain, const clv_enclosure *column, double height,
                    clv_error *error) {
    const clv_ca_options roomy = roomy_options(&terrain->options, column, height);
    clv_grid grid = {0};
    bool ok = draw_column(&roomy, column, height, &grid, error);
    clv_border side = column->radius > 0 ? CLV_BORDER_OPEN : CLV_BORDER_CLOSED;
    const clv_landscape floor = {.columns = grid.columns,
                                 .rows = grid.rows,
                                 .west = grid.west,
                                 .south = grid.south,
                                 .cell = grid.cell,
                                 .bed = ok ? clv_allocate(grid.columns * grid.rows, sizeof(double), error)
                                           : NULL,
                                 .loose = grid.heights,
                                 .borders = {side, CLV_BORDER_OPEN, side, side}};
    ok = floor.bed && clv_terrain_state_lay(terrain, &floor, error);
    free(floor.bed);
    clv_grid_free(&grid);
    return ok;
}

bool clv_view_terrain(const clv_terrain_state *terrain, const clv_enclosure *column, clv_grid *grid,
                      clv_error *error) {
    if (column->length == 0) {
        return clv_ground_relief(&terrain->ground, grid, error);
    }
    clv_channel channel = {0};
    bool ok = clv_ground_relief(&terrain->ground, &channel.grid, error);
    channel.grid.rows = (size_t)llround(column->width / channel.grid.cell);
    ok = ok && clv_channel_view(&channel, grid, error);
    clv_grid_free(&channel.grid);
    return ok;
}

bool clv_check_column(const clv_terrain_state *terrain, clv_error *error) {
    return terrain->ground.spilled <= 1e-9 * (double)terrain->ground.loose ||
           clv_fail(error, "the deposit reached the edge of the automaton's grid: %s",
                    terrain->options.rule == CLV_RULE_BCRE ? "lower ca.layer, so that it ends less flat"
                                                           : "lower ca.transfer or raise ca.cells");
}
