/* Equation (14) of Pla-Castells et al. With r constant, BCRE is h_t = v r (h_xx + h_yy), under which a ripple
 * decays. */
#include "verify/land.h"

static const double SPEED = 1, LAYER = 0.05, TRANSFER = 0.05;

static double ripple(double x, double y) {
    return 0.05 * sin(2 * M_PI * x) * cos(2 * M_PI * y);
}

static double steep_slope(double x, double y) {
    return 1 + 2 * x + 1.5 * y + ripple(x, y);
}

static bool step_once(clv_land *land, clv_ca_rule rule, size_t cells) {
    double cell = 1.0 / (double)cells;
    land->world.ca = (clv_ca_options){.rule = rule,
                                      .speed = SPEED,
                                      .layer = LAYER,
                                      .exchange = 1,
                                      .dt = TRANSFER * cell * cell / (SPEED * LAYER)};
    const clv_earthwork even_layer = {CLV_TOOL_POUR, &(clv_vec3){0.5, 0.5, 0}, 1, .width = 2,
                                      .volume = LAYER};
    return clv_land_lay(land, (clv_landscape){cells, cells, .cell = cell}, clv_zero_height, steep_slope) &&
           clv_land_work(land, even_layer, 1) && clv_land_sample(land);
}

/* The worst difference away from the edges, over the greatest change. Without `other` it is from theory. */
static double worst_difference(const clv_land *land, const clv_land *other) {
    const clv_grid *change = &land->view.change;
    double decay = expm1(-8 * M_PI * M_PI * SPEED * LAYER * land->world.ca.dt), worst = 0;
    for (size_t row = 1; row + 1 < change->rows; row++) {
        for (size_t column = 1; column + 1 < change->columns; column++) {
            size_t cell = row * change->columns + column;
            double expected =
                other ? other->view.change.heights[cell]
                      : LAYER + decay * ripple(clv_grid_x(change, column), clv_grid_y(change, row));
            worst = clv_worse(worst, fabs(change->heights[cell] - expected));
        }
    }
    return worst / fabs(decay * ripple(0.25, 0));
}

/* The first terms that Taylor's series leaves: (k d)^2 / 12 in space, against transfer (k d)^2 in time. */
static void draw_second_order(clv_figure *figure) {
    for (int cells = 16; cells <= 64; cells *= 2) {
        clv_figure_theory(figure, "Taylor's series", 1.0 / cells,
                          fabs(1.0 / 12 - TRANSFER) * pow(2 * M_PI / cells, 2));
    }
}

static const clv_figure_kind limit_figure = {
    "paper-limit",
    "One sweep of the paper's rule against BCRE with a constant layer",
    {.title = "cell over wavelength", .logarithmic = true},
    {.title = "error over the change", .logarithmic = true},
    .draw_theory = draw_second_order};

void clv_verify_paper_limit(clv_trial *trial) {
    double before = NAN;
    for (size_t cells = 16; cells <= 64 && clv_trial_ok(trial); cells *= 2) {
        clv_land paper = {.trial = trial}, bcre = {.trial = trial};
        if (step_once(&paper, CLV_RULE_PAPER, cells) && step_once(&bcre, CLV_RULE_BCRE, cells)) {
            double error = worst_difference(&paper, NULL);
            clv_trial_plot(trial, &limit_figure, clv_trial_pen(trial), 1.0 / (double)cells, error);
            if (!isnan(before)) {
                /* The paper bounds it by the first order. Its two differences make a centred one, of the
                 * second. */
                clv_trial_check(trial, clv_reading_of(2, log2(before / error), NULL, clv_within(0.1)),
                                "order in the cell, from %zu to %zu cells", cells / 2, cells);
            }
            clv_trial_check(trial,
                            clv_reading_of(0, 100 * worst_difference(&paper, &bcre), "%", clv_within(0.1)),
                            "%zu cells: from a step of the rule bcre", cells);
            before = error;
        }
        clv_land_leave(&paper);
        clv_land_leave(&bcre);
    }
}
