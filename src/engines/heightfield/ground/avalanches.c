#include "engines/heightfield/ground/datasets.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "measure/power_law.h"

enum { DURATION, AREA, MASS, SPECTRUM, QUANTITY_COUNT };

static const double UNSTEADY = 0.1;

static const struct {
    const char *name, *column, *unit, *from, *to, *subject;
} quantities[QUANTITY_COUNT] = {
    {"duration", "duration_steps", "steps", "_fit_from_steps", "_fit_to_steps",
     "The distribution of the steps that an avalanche lasts."},
    {"area", "area_cells", "cells", "_fit_from_cells", "_fit_to_cells",
     "The distribution of the cells that give or take in an avalanche."},
    {"mass", "mass_m3", "m³", "_fit_from_m3", "_fit_to_m3",
     "The distribution of the sum of an avalanche's transfers, as a volume."},
    {"spectrum", "frequency_per_step", "1/step", "_fit_from", "_fit_to",
     "The power spectrum of the volume moved in each step, with the avalanches laid end to end."},
};

static double value_of(const clv_avalanche *avalanche, int quantity) {
    return quantity == DURATION ? avalanche->duration : quantity == AREA ? avalanche->area : avalanche->mass;
}

static void add_figure(clv_run_result *result, const char *name, const char *ending, double value) {
    if (result->figure_count == CLV_FIGURES_MAX) {
        clv_notes_add(&result->warnings,
                      "a run reports at most %d figures, so some of the avalanches' are left out",
                      CLV_FIGURES_MAX);
        return;
    }
    clv_own_figure *figure = &result->figures[result->figure_count++];
    snprintf(figure->name, sizeof figure->name, "%s%s", name, ending);
    figure->value = value;
}

static clv_dataset describe(int quantity, const clv_power_law *law) {
    clv_dataset plot = {
        .x.logarithmic = true,
        .y = {"probability density", .logarithmic = true},
        .columns = {[1] = {"density", "measured", CLV_TRACE_POINTS},
                    {"fitted", "power law", isnan(law->exponent) ? CLV_TRACE_NONE : CLV_TRACE_FIT},
                    {.name = "bin_from"},
                    {.name = "bin_to"},
                    {.name = "count"}}};
    const char *subject = quantities[quantity].subject, *unit = quantities[quantity].unit;
    snprintf(plot.name, sizeof plot.name, "avalanche-%s", quantities[quantity].name);
    snprintf(plot.columns[0].name, sizeof plot.columns[0].name, "%s", quantities[quantity].column);
    snprintf(plot.x.title, sizeof plot.x.title, "%s",
             quantity == SPECTRUM ? "frequency" : quantities[quantity].name);
    snprintf(plot.x.unit, sizeof plot.x.unit, "%s", unit);
    if (quantity == SPECTRUM) {
        plot.y = (clv_dataset_axis){"power density", "m⁶ step", true};
    }
    if (isnan(law->exponent)) {
        snprintf(plot.caption, sizeof plot.caption, "%s No power law holds over four of its bins.", subject);
    } else {
        snprintf(plot.caption, sizeof plot.caption, "%s Its exponent is %.2f ± %.2f from %.3g to %.3g %s.",
                 subject, law->exponent, law->error, law->from, law->to, unit);
    }
    return plot;
}

static bool add_power_law(int quantity, const clv_power_law *law, clv_run_result *result, clv_error *error) {
    const clv_dataset description = describe(quantity, law);
    clv_dataset *table = clv_add_table_dataset(&result->datasets, &description, error);
    bool ok = table != NULL;
    for (const clv_log_bin *bin = law->bins; ok && bin < law->bins + law->bin_count; bin++) {
        const double row[] = {bin->centre, bin->density, bin->fitted, bin->low, bin->high, bin->count};
        ok = !(bin->density > 0) || clv_dataset_add_row(table, row, error);
    }
    if (law->to < 9.99 * law->from) {
        clv_notes_add(&result->warnings,
                      "the avalanches' %s follows its exponent for less than a decade, which is too little "
                      "to show a power law",
                      quantities[quantity].name);
    }
    add_figure(result, quantities[quantity].name, "_exponent", law->exponent);
    add_figure(result, quantities[quantity].name, quantities[quantity].from, law->from);
    add_figure(result, quantities[quantity].name, quantities[quantity].to, law->to);
    return ok;
}

static bool list_avalanches(const clv_ground_view *view, clv_run_result *result, clv_error *error) {
    static const clv_dataset description = {"avalanches", "What followed each recorded drop.",
                                            .columns = {{.name = "drop"},
                                                        {.name = "duration_steps"},
                                                        {.name = "area_cells"},
                                                        {.name = "mass_m3"},
                                                        {.name = "spilled_m3"}}};
    clv_dataset *table = clv_add_table_dataset(&result->datasets, &description, error);
    bool ok = table != NULL;
    double moved = 0;
    for (size_t i = 0; ok && i < view->avalanche_count; i++) {
        const clv_avalanche *avalanche = &view->avalanches[i];
        const double row[] = {(double)i + 1, avalanche->duration, avalanche->area, avalanche->mass,
                              avalanche->spilled};
        ok = clv_dataset_add_row(table, row, error);
        moved += avalanche->duration > 0;
    }
    add_figure(result, "avalanches", "", moved);
    return ok;
}

/* Until as much leaves as falls, the slope is still growing or draining, and avalanches of all its states are
 * mixed in one distribution. */
static void warn_of_steadiness(const clv_ground_view *view, clv_notes *warnings) {
    double spilled = 0, dropped = 0;
    for (size_t i = 0; i < view->avalanche_count; i++) {
        spilled += view->avalanches[i].spilled;
        dropped += view->avalanches[i].dropped;
    }
    if (fabs(spilled - dropped) > UNSTEADY * dropped) {
        clv_notes_add(
            warnings,
            "the avalanches carried off %.0f%% of what was dropped, so the slope was not steady and its "
            "exponents are those of a passing state; give it open edges, or more drops in `after`",
            100 * spilled / dropped);
    }
}

bool clv_add_avalanche_datasets(const clv_ground_view *view, clv_run_result *result, clv_error *error) {
    double *values = clv_allocate(view->avalanche_count, sizeof *values, error);
    bool ok = values && list_avalanches(view, result, error);
    warn_of_steadiness(view, &result->warnings);
    double longest = 1;
    clv_power_law law;
    for (int quantity = DURATION; ok && quantity <= MASS; quantity++) {
        for (size_t i = 0; i < view->avalanche_count; i++) {
            values[i] = value_of(&view->avalanches[i], quantity);
            longest = fmax(longest, view->avalanches[i].duration);
        }
        clv_fit_distribution(values, view->avalanche_count, quantity != MASS, &law);
        ok = add_power_law(quantity, &law, result, error);
    }
    free(values);
    /* Slower changes than the longest avalanche are those from one to the next. */
    return ok && clv_fit_spectrum(view->flow, view->flow_count, 1 / longest, &law, error) &&
           add_power_law(SPECTRUM, &law, result, error);
}
