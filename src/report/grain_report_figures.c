#include "report/grain_report.h"

#include <stdio.h>

#include "base/memory.h"
#include "report/plot.h"

enum { SIEVES = 200 };

/* Sieves at equal ratios, from one that holds back every grain to one that passes them all. */
static void sieve(const clv_grain_report *report, clv_plot_point curve[SIEVES]) {
    const double clearance = 1.0001;
    double finest = clv_size_passing(report, 0) / clearance;
    double coarsest = finest;
    for (size_t i = 0; i < report->set.count; i++) {
        coarsest = fmax(coarsest, report->grains[i].size * clearance);
    }
    for (size_t i = 0; i < SIEVES; i++) {
        double size = finest * pow(coarsest / finest, (double)i / (SIEVES - 1));
        curve[i] = (clv_plot_point){.x = 1e3 * size, .y = 100 * clv_share_passing(report, size)};
    }
}

bool clv_draw_grading(const clv_grain_report *report, clv_text *svg, clv_error *error) {
    const double room = 1.5; /* to either side, as a ratio of sizes */
    clv_plot_point curve[SIEVES + 2];
    sieve(report, curve + 1);
    curve[0] = (clv_plot_point){.x = curve[1].x / room, .y = 0};
    curve[SIEVES + 1] = (clv_plot_point){.x = curve[SIEVES].x * room, .y = 100};
    char title[128];
    snprintf(title, sizeof title, "Grading of %zu grain%s%s", report->set.count,
             report->set.count > 1 ? "s" : "", report->unit_assumed ? ", if their files are in metres" : "");
    const clv_plot_series series = {
        .label = "grading", .unlisted = true, .points = curve, .count = SIEVES + 2};
    const clv_plot plot = {
        .title = title,
        .x = {"Volume-equivalent diameter", "mm", .logarithmic = true, .min = curve[0].x,
              .max = curve[SIEVES + 1].x},
        .y = {"Mass passing", "%", .min = 0, .max = 100},
        .series = &series,
        .series_count = 1,
    };
    return clv_draw_plot(&plot, svg, error);
}

bool clv_tabulate_grading(const clv_grain_report *report, clv_text *csv, clv_error *error) {
    clv_plot_point curve[SIEVES];
    sieve(report, curve);
    clv_text_printf(csv, "size (mm),passing (%%)\n");
    for (size_t i = 0; i < SIEVES; i++) {
        /* The ends of a level stretch say all of it. */
        if (i == 0 || i == SIEVES - 1 || curve[i - 1].y != curve[i + 1].y) {
            clv_text_printf(csv, "%.9g,%.12g\n", curve[i].x, curve[i].y);
        }
    }
    return clv_text_check(csv, error);
}

clv_plot clv_zingg_plot(void) {
    static const clv_plot_guide guides[] = {{true, CLV_ZINGG_LIMIT}, {false, CLV_ZINGG_LIMIT}};
    static const clv_plot_label labels[] = {
        {"disc", 0.07, 0.95}, {"compact", 0.91, 0.95}, {"blade", 0.07, 0.05}, {"rod", 0.93, 0.05}};
    return (clv_plot){
        .title = "Zingg diagram",
        .x = {"Flatness: short over intermediate axis", .min = 0, .max = 1},
        .y = {"Elongation: intermediate over long axis", .min = 0, .max = 1},
        .guides = guides,
        .guide_count = CLV_COUNT_OF(guides),
        .labels = labels,
        .label_count = CLV_COUNT_OF(labels),
    };
}

bool clv_draw_zingg(const clv_grain_report *report, clv_text *svg, clv_error *error) {
    clv_plot_point *points = clv_allocate(report->set.count, sizeof *points, error);
    for (size_t i = 0; points && i < report->set.count; i++) {
        points[i] =
            (clv_plot_point){.x = report->grains[i].form.flatness, .y = report->grains[i].form.elongation};
    }
    const clv_plot_series series = {.label = "grains",
                                    .unlisted = true,
                                    .style = CLV_PLOT_MARKERS,
                                    .points = points,
                                    .count = report->set.count};
    clv_plot plot = clv_zingg_plot();
    plot.series = &series;
    plot.series_count = 1;
    bool ok = points && clv_draw_plot(&plot, svg, error);
    free(points);
    return ok;
}
