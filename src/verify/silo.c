/* BCRE against its steady solution. A silo of radius or length 1 m, fed at x = 0, rises at a rate c. What
 * passes x is then c q, where q is the area beyond x over the width there. With v r p = c q and gamma (alpha
 * - p) r = c, the standing slope is p = alpha q / (q + v / gamma), and r = c (q + v / gamma) / (v alpha). */
#include "verify/land.h"

static const double RISE = 0.004, SILO_SPEED = 0.5, SILO_EXCHANGE = 2, SILO_STEP = 0.025;
static const double FILLING_S = 600, WATCHED_S = 25, NEAR_SOURCE = 0.2;

static double area_beyond(double x, bool round) {
    return round ? (1 - x * x) / (2 * x) : 1 - x;
}

/* Above the standing layer at the wall. */
static double steady_height(double x, bool round) {
    enum { PIECES = 200 };
    double alpha = tan(clv_radians(CLV_LAND_ANGLE_DEG)), length = SILO_SPEED / SILO_EXCHANGE,
           piece = (1 - x) / PIECES;
    double height = RISE * (area_beyond(x, round) + length) / (SILO_SPEED * alpha);
    for (int i = 0; i < PIECES; i++) {
        double beyond = area_beyond(x + (i + 0.5) * piece, round);
        height += piece * alpha * beyond / (beyond + length);
    }
    return height;
}

static double round_floor(double x, double y) {
    return hypot(x, y) < 1 ? 0 : NAN;
}

static void draw_silos(clv_figure *figure) {
    for (int round = 0; round < 2; round++) {
        for (int i = 1; i <= 50; i++) {
            clv_figure_theory(figure, "steady solution", i / 50.0, steady_height(i / 50.0, round));
        }
        clv_figure_theory(figure, "steady solution", NAN, NAN);
    }
}

static const clv_figure_kind silo_figure = {"silo",
                                            "BCRE in a silo that is fed steadily",
                                            {.title = "distance from the source", .unit = "m"},
                                            {.title = "height", .unit = "m"},
                                            .draw_theory = draw_silos};

static bool feed(clv_land *land, double area, double seconds) {
    size_t steps = (size_t)lround(seconds / SILO_STEP);
    const clv_earthwork source = {CLV_TOOL_POUR,          &(clv_vec3){0}, 1, .volume = RISE * area * seconds,
                                  .pace = CLV_OVER_STEPS, .steps = steps};
    return clv_land_work(land, source, steps) && clv_land_sample(land);
}

/* NaN in the gaps and near the source, whose width and pulses the solution leaves out. */
static double distance_of(const clv_grid *surface, size_t cell) {
    double distance =
        hypot(clv_grid_x(surface, cell % surface->columns), clv_grid_y(surface, cell / surface->columns));
    return distance >= NEAR_SOURCE && !isnan(surface->heights[cell]) ? distance : NAN;
}

static void judge_silo(clv_trial *trial, const clv_grid *earlier, const clv_grid *surface, bool round) {
    const char *name = round ? "round" : "planar";
    size_t cells = surface->columns * surface->rows;
    double offset = 0, count = 0, worst = 0;
    clv_worst rate = {0};
    for (size_t i = 0; i < cells; i++) {
        if (!isnan(distance_of(surface, i))) {
            offset += surface->heights[i] - steady_height(distance_of(surface, i), round);
            count++;
        }
    }
    for (size_t i = 0; i < cells; i++) {
        double distance = distance_of(surface, i), height = surface->heights[i] - offset / count;
        if (isnan(distance)) {
            continue;
        }
        worst = clv_worse(worst, fabs(height - steady_height(distance, round)));
        clv_worst_add(&rate, clv_reading_of(1e3 * RISE,
                                            1e3 * (surface->heights[i] - earlier->heights[i]) / WATCHED_S,
                                            "mm/s", clv_within_percent(1)));
        if (i % (round ? 17 : 3) == 0) {
            clv_trial_plot(trial, &silo_figure, clv_trial_variant_pen(trial, name, round), distance, height);
        }
    }
    clv_trial_check(trial, rate.reading, "%s: rate of rise", name);
    /* The scheme is of the first order, so it is allowed the threshold's fall over one cell. In one row the
     * faces carry the exact flux, and the heights are the midpoint rule's, which is allowed a tenth of that.
     */
    double allowed = (round ? 1 : 0.1) * surface->cell * tan(clv_radians(CLV_LAND_ANGLE_DEG));
    clv_trial_check(trial, clv_reading_of(0, 1e3 * worst, "mm", clv_within(1e3 * allowed)),
                    "%s: worst cell from the steady profile", name);
}

static void fill_silo(clv_trial *trial, bool round) {
    const clv_landscape planar = {100, 1, .south = -0.005, .cell = 0.01},
                        disc = {33, 33, -1, -1, .cell = 2.0 / 33};
    clv_land land = {trial, .world.ca = {.rule = CLV_RULE_BCRE,
                                         .speed = SILO_SPEED,
                                         .exchange = SILO_EXCHANGE,
                                         .layer = 1e-4,
                                         .dt = SILO_STEP}};
    clv_grid earlier = {0};
    double area = 0;
    if (clv_land_lay(&land, round ? disc : planar, round ? round_floor : clv_zero_height, clv_zero_height) &&
        clv_land_sample(&land)) {
        const clv_grid *floor = &land.view.surface;
        for (size_t i = 0; i < floor->columns * floor->rows; i++) {
            area += isnan(floor->heights[i]) ? 0 : floor->cell * floor->cell;
        }
    }
    if (feed(&land, area, FILLING_S) && clv_grid_copy(&land.view.surface, &earlier, &trial->error) &&
        feed(&land, area, WATCHED_S)) {
        judge_silo(trial, &earlier, &land.view.surface, round);
    }
    clv_grid_free(&earlier);
    clv_land_leave(&land);
}

void clv_verify_silo(clv_trial *trial) {
    fill_silo(trial, false);
    fill_silo(trial, true);
}
