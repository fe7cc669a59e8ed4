/* The two rules that have one layer. Each is written from the side of the cell that gives, which can then
 * stop at its bed. */
#include "engines/heightfield/ground/cells.h"
#include "engines/heightfield/ground/rules.h"
#include "engines/heightfield/slump.h"

static const double GREATEST_MOBILITY = 0.2, DIAGONAL_WEIGHT = 0.25;

static int64_t depth_of(const clv_ground *ground, int32_t cell) {
    return ground->top[cell] - ground->bed[cell];
}

/* As in tile_rule.h, whose heights cannot hold a bed. */
static double steepest_descent_squared(const double *drops) {
    static const int beside[CLV_AXES][2] = {
        {CLV_NE, CLV_SE}, {CLV_NW, CLV_SW}, {CLV_NE, CLV_NW}, {CLV_SE, CLV_SW}};
    double steepest = 0;
    for (int axis = 0; axis < CLV_AXES; axis++) {
        double along = drops[axis];
        double diagonal = clv_at_least(drops[beside[axis][0]], drops[beside[axis][1]]);
        double across = clv_at_most(clv_at_least(diagonal - along, 0), along);
        steepest =
            clv_at_least(steepest, clv_at_least(along * along + across * across, diagonal * diagonal / 2));
    }
    return steepest;
}

static void slump_cell(clv_ground *ground, int32_t cell) {
    clv_neighbourhood around;
    clv_read_neighbourhood(ground, cell, &around);
    double fluxes[CLV_NEIGHBOUR_COUNT];
    for (int way = 0; way < CLV_NEIGHBOUR_COUNT; way++) {
        fluxes[way] = clv_at_least(around.drops[way], 0);
    }
    double slope = sqrt(steepest_descent_squared(fluxes));
    if (slope <= (1 + CLV_REST_TOLERANCE) * around.threshold) {
        return;
    }
    double mobility = GREATEST_MOBILITY * (slope - around.threshold) / slope;
    for (int way = 0; way < CLV_NEIGHBOUR_COUNT; way++) {
        fluxes[way] *= way < CLV_AXES ? mobility : DIAGONAL_WEIGHT * mobility;
    }
    clv_transfer_to_neighbours(ground, cell, &around, fluxes, CLV_NEIGHBOUR_COUNT, depth_of(ground, cell),
                               ground->top_change);
}

double clv_sweep_isotropic(clv_ground *ground) {
    for (size_t i = 0; i < ground->awake.count; i++) {
        if (depth_of(ground, ground->awake.cells[i]) > 0) {
            slump_cell(ground, ground->awake.cells[i]);
        }
    }
    return (double)clv_end_sweep(ground);
}

/* From one of the surrounding cells to another, where the first lies `base` under the middle one. A rise to
 * bare bed is a wall: it gives nothing, and would otherwise level all that lies along its foot. */
static double rise_to(const clv_ground *ground, const clv_neighbourhood *around, double base, int way) {
    int32_t other = around->cells[way];
    double rise = base - around->drops[way];
    return other == CLV_WALL_NEIGHBOUR || (rise > 0 && (other < 0 || depth_of(ground, other) == 0)) ? 0
                                                                                                    : rise;
}

static bool is_steep(const clv_neighbourhood *around, double along, double across) {
    return along * along + across * across > around->threshold * around->threshold;
}

/* Equations (3) to (5) of Pla-Castells et al., with their sign corrected. A cell whose forward differences
 * are too steep levels its east and north faces, so the west and south ones belong to the neighbours there.
 */
static void topple_cell(clv_ground *ground, int32_t cell, double transfer) {
    clv_neighbourhood around;
    clv_read_neighbourhood(ground, cell, &around);
    const double *drops = around.drops;
    bool own = is_steep(&around, rise_to(ground, &around, 0, CLV_E), rise_to(ground, &around, 0, CLV_N));
    const bool levelled[CLV_AXES] = {
        [CLV_E] = own,
        [CLV_N] = own,
        [CLV_W] = drops[CLV_W] > 0 &&
                  is_steep(&around, drops[CLV_W], rise_to(ground, &around, drops[CLV_W], CLV_NW)),
        [CLV_S] = drops[CLV_S] > 0 &&
                  is_steep(&around, drops[CLV_S], rise_to(ground, &around, drops[CLV_S], CLV_SE))};
    if (!own && !levelled[CLV_W] && !levelled[CLV_S]) {
        return;
    }
    double fluxes[CLV_AXES];
    for (int axis = 0; axis < CLV_AXES; axis++) {
        fluxes[axis] = levelled[axis] ? transfer * clv_at_least(drops[axis], 0) : 0;
    }
    clv_transfer_to_neighbours(ground, cell, &around, fluxes, CLV_AXES, depth_of(ground, cell),
                               ground->top_change);
}

double clv_sweep_paper(clv_ground *ground, double transfer) {
    for (size_t i = 0; i < ground->awake.count; i++) {
        if (depth_of(ground, ground->awake.cells[i]) > 0) {
            topple_cell(ground, ground->awake.cells[i], transfer);
        }
    }
    return (double)clv_end_sweep(ground);
}
