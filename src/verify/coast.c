/* Damped erosion leaves a coast of dimension 4/3, and local damping leaves the mark of its radius. */
#include <stdio.h>

#include "base/memory.h"
#include "verify/cases.h"
#include "verify/experiment.h"

enum {
    SEEDS = 8,
    LOCAL_WIDTH = 512,
    SMALL_RADIUS = 8,
    LARGE_RADIUS = 32,
    WHOLE_RADIUS = LOCAL_WIDTH / 2 - 1
};

static void erode(clv_trial *trial, const char *land, const char *waves, clv_comparison *comparison) {
    char scenario[256];
    snprintf(scenario, sizeof scenario, "stages:\n- coast: {%s}\n- erode: {force: 0.6, %s}\n", land, waves);
    const clv_trial_run run = {
        .scenario = scenario, .more_seeds = SEEDS - 1, .label = "eight coasts", .progress_to = 1};
    clv_trial_run_experiment(trial, &run, comparison);
    for (size_t i = 0; clv_trial_ok(trial) && i < SEEDS; i++) {
        if (i >= comparison->run_count || !comparison->runs[i].at_rest) {
            (void)clv_fail(&trial->error, "the coast with %s did not come to rest", waves);
        }
    }
}

static void draw_four_thirds(clv_figure *figure) {
    clv_figure_theory(figure, "slope −4/3", 8, 1);
    clv_figure_theory(figure, "slope −4/3", 64, pow(8, -4.0 / 3));
}

static const clv_figure_kind box_figure = {"coast",
                                           "Eight coasts 2,048 cells wide",
                                           {"Side of a box", "cells", .logarithmic = true},
                                           {"Boxes over those of side 8", .logarithmic = true},
                                           .draw_theory = draw_four_thirds};

static void plot_boxes(clv_trial *trial, const clv_dataset *table) {
    enum { ROW_OF_SIDE_8 = 3 };
    size_t width = clv_dataset_width(table);
    for (const double *row = table->values; row < table->values + table->row_count * width; row += width) {
        clv_trial_plot(trial, &box_figure, clv_trial_pen(trial), row[0],
                       row[1] / table->values[ROW_OF_SIDE_8 * width + 1]);
    }
}

void clv_verify_coast(clv_trial *trial) {
    clv_comparison coasts = {0};
    erode(trial, "width: 2048", "damping: 0.01", &coasts);
    double mean = 0;
    for (size_t i = 0; clv_trial_ok(trial) && i < SEEDS; i++) {
        mean += clv_figure_named(&coasts.runs[i], "dimension") / SEEDS;
        plot_boxes(trial, clv_find_dataset(&coasts.runs[i].datasets, "boxes"));
    }
    clv_trial_check(trial, clv_reading_of(4.0 / 3, mean, NULL, clv_within(0.04)),
                    "dimension, over eight seeds");
    clv_comparison_free(&coasts);
}

static const clv_figure_kind radius_figure = {"coast-radius",
                                              "Local damping: geometric means of eight seeds",
                                              {"Radius", "cells", .logarithmic = true},
                                              .y = {"Roughness over the global model's", .from_zero = true}};

/* The logarithm for each seed. With no radius, the method is the global one. */
static void measure_roughness(clv_trial *trial, const char *method, int radius, double logarithms[SEEDS]) {
    char land[64], waves[96] = "damping: 0.2";
    snprintf(land, sizeof land, "width: %d, depth: 256", LOCAL_WIDTH);
    if (radius > 0) {
        snprintf(waves, sizeof waves, "damping: 0.2, method: %s, radius: %d", method, radius);
    }
    clv_comparison coasts = {0};
    erode(trial, land, waves, &coasts);
    for (size_t i = 0; i < SEEDS; i++) {
        logarithms[i] = clv_trial_ok(trial) ? log(clv_figure_named(&coasts.runs[i], "roughness_cells")) : NAN;
    }
    clv_comparison_free(&coasts);
}

/* A seed has the same rock under every method, so they are compared in pairs. */
static clv_sample differences(const double a[SEEDS], const double b[SEEDS]) {
    clv_sample sample = {0};
    for (size_t i = 0; i < SEEDS; i++) {
        clv_sample_add(&sample, a[i] - b[i]);
    }
    return sample;
}

static double ratio_of(const double a[SEEDS], const double b[SEEDS]) {
    clv_sample sample = differences(a, b);
    return exp(clv_sample_mean(&sample));
}

/* A bay is damped only by what lies within the radius, so a smaller one lets it run deeper. A count that
 * spans the whole width is the global model's length. */
void clv_verify_local_coasts(clv_trial *trial) {
    static const char *const methods[] = {"counting", "distance"};
    enum { SMALL, MIDDLE, LARGE, WHOLE, RADII };
    static const int radii[RADII] = {SMALL_RADIUS, 2 * SMALL_RADIUS, LARGE_RADIUS, WHOLE_RADIUS};
    double global[SEEDS], local[RADII][SEEDS];
    measure_roughness(trial, "global", 0, global);
    for (size_t method = 0; method < CLV_COUNT_OF(methods); method++) {
        for (size_t i = 0; i < RADII; i++) {
            measure_roughness(trial, methods[method], radii[i], local[i]);
            clv_trial_plot(trial, &radius_figure, clv_trial_variant_pen(trial, methods[method], method),
                           radii[i], ratio_of(local[i], global));
        }
        clv_sample change = differences(local[SMALL], local[LARGE]);
        const clv_reading beyond_scatter = {exp(clv_sample_ci95(&change)), INFINITY,
                                            .measured = exp(change.mean)};
        clv_trial_check(trial, beyond_scatter, "%s: roughness at R = %d over R = %d", methods[method],
                        SMALL_RADIUS, LARGE_RADIUS);
        if (method == 0) {
            clv_trial_check(trial,
                            clv_reading_of(1, ratio_of(local[WHOLE], global), NULL, clv_within_percent(5)),
                            "counting: roughness at R = %d over the global", WHOLE_RADIUS);
        }
    }
}
