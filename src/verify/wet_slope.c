/* examples/layers.yaml, without rain and with it. The wetted layer is found from the water, not assumed. */
#include <stdio.h>

#include "verify/cases.h"
#include "verify/experiment.h"

extern const unsigned char clv_layers_example[];

/* These were fixed before the first run of this case: never tune them. */
static const double SIZE = 0.004;
static const double STANDS_WITHIN = 0.1, SLIDES_BEYOND = 2; /* sizes */
static const double WETTED_FROM = 0.06;                     /* overwet */
static const double SHARE_IN_LAYER = 0.9;

/* Columns of the tables against depth. */
enum { DEPTH, VALUE, GRAINS, DOWNHILL };

static const clv_figure_kind slip_figure = {.name = "wet-slope",
                                            .title = "A layered slope slides in the rain",
                                            .x = {.title = "Depth", .unit = "m"},
                                            .y = {.title = "Displacement down the slope", .unit = "m"}};

static double cell(const clv_dataset *table, size_t row, size_t column) {
    return table->values[row * clv_dataset_width(table) + column];
}

static void check_standing(clv_trial *trial, const clv_dataset *moved) {
    double furthest = 0;
    for (size_t row = 0; row < moved->row_count; row++) {
        furthest = fmax(furthest, cell(moved, row, VALUE));
    }
    clv_trial_check(trial, clv_reading_of(0, furthest / SIZE, "d", clv_within(STANDS_WITHIN)),
                    "dry: greatest displacement");
}

/* The slip between two depths belongs to the wetted layer if either is in it. */
static void check_sliding(clv_trial *trial, const clv_dataset *moved, const clv_dataset *water) {
    double slip = 0, wet_slip = 0, wet_rows = 0;
    for (size_t row = 1; row < moved->row_count; row++) {
        double step = fabs(cell(moved, row - 1, DOWNHILL) - cell(moved, row, DOWNHILL));
        bool is_wet = fmax(cell(water, row - 1, VALUE), cell(water, row, VALUE)) > WETTED_FROM;
        slip += step;
        wet_slip += is_wet ? step : 0;
        wet_rows += is_wet;
    }
    clv_trial_check(
        trial, (clv_reading){SLIDES_BEYOND, INFINITY, cell(moved, 0, DOWNHILL) / SIZE, "d", clv_within(0)},
        "rain: the surface slides");
    clv_trial_check(
        trial,
        clv_reading_of(0, cell(moved, moved->row_count - 1, VALUE) / SIZE, "d", clv_within(STANDS_WITHIN)),
        "rain: the bed stays");
    clv_trial_check(trial, (clv_reading){SHARE_IN_LAYER, 1, wet_slip / slip, NULL, clv_within(0)},
                    "rain: share of the slip in the wetted layer");
    clv_trial_check(trial,
                    clv_reading_of(NAN, wet_rows / (double)(moved->row_count - 1), NULL, clv_unjudged()),
                    "rain: share of the depth in that layer");
}

static void run_slope(clv_trial *trial, bool rains) {
    static const clv_fixed_setting no_rain[] = {{"parameters.intensity", "0 mm/s"}, {0}};
    clv_trial_run run = {.scenario = (const char *)clv_layers_example,
                         .settings = {rains ? NULL : no_rain},
                         .progress_from = rains ? 0.4 : 0,
                         .progress_to = rains ? 1 : 0.4};
    snprintf(run.label, sizeof run.label, "%s", rains ? "rain" : "dry");
    clv_comparison comparison = {0};
    clv_trial_run_experiment(trial, &run, &comparison);
    if (clv_trial_ok(trial)) {
        const clv_run_result *result = comparison.runs;
        const clv_dataset *moved = clv_find_dataset(&result->datasets, "displacement-by-depth");
        clv_trial_take_result(trial, &run, result);
        for (size_t row = 0; row < moved->row_count; row++) {
            clv_trial_plot(trial, &slip_figure, clv_trial_variant_pen(trial, run.label, rains),
                           cell(moved, row, DEPTH), cell(moved, row, DOWNHILL));
        }
        if (rains) {
            check_sliding(trial, moved, clv_find_dataset(&result->datasets, "water-by-depth"));
        } else {
            check_standing(trial, moved);
        }
        clv_trial_check(trial,
                        clv_reading_of(0, 100 * result->fields[CLV_FIELD_ENERGY_ERROR], "%", clv_within(1)),
                        "%s: worst imbalance of the grains' energy", run.label);
    }
    clv_comparison_free(&comparison);
}

void clv_verify_wet_slope(clv_trial *trial) {
    run_slope(trial, false);
    if (clv_trial_ok(trial)) {
        run_slope(trial, true);
    }
}
