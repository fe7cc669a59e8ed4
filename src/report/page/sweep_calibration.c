/* What a calibration found, in words and as a figure. */
#include <string.h>

#include "base/plain_text.h"
#include "report/field_name.h"
#include "report/page/quantities.h"
#include "report/page/sweep_parts.h"
#include "report/plot_scale.h"

enum { RUN_COLOUR = 0, CONFIRMATION_COLOUR = 1, VALUE_COLOUR = 2 };

typedef struct calibration {
    const json_t *json, *confirmation;
    const char *key, *unit, *field;
    clv_quantity quantity;
    double value;
} calibration;

static double end_of(const calibration *c, const char *interval, size_t end) {
    const json_t *value = json_array_get(json_object_get(c->json, interval), end);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* It comes before the alerts, and is one unless the value was found. */
static void state(clv_page *page, const calibration *c) {
    clv_text html = {0}, *alerts = &page->slots[CLV_SLOT_ALERTS];
    bool found = strcmp(clv_string_at(c->json, "verdict"), "found") == 0;
    const char *statement = clv_string_at(c->json, "statement"), *file = clv_string_at(c->json, "scenario");
    if (statement[0]) {
        clv_element(&html, found ? "p id=\"statement\" class=\"note\"" : "p id=\"statement\" class=\"alert\"",
                    "%s", statement);
    }
    if (file[0]) {
        clv_text_printf(&html, "<p><a href=\"./");
        clv_append_xml(&html, clv_base_name(file));
        clv_text_printf(&html, "\">The scenario with this value</a></p>\n");
    }
    clv_text_printf(&html, "%s", clv_text_string(alerts));
    html.incomplete |= alerts->incomplete;
    clv_text_free(alerts);
    *alerts = html;
}

static void add_interval(const calibration *c, const char *name, const char *title, clv_text *html) {
    double low = end_of(c, name, 0), high = end_of(c, name, 1);
    if (isnan(low) && isnan(high)) {
        return;
    }
    clv_element(html, "dt", "%s", title);
    if (isnan(low) || isnan(high)) {
        clv_element(html, "dd", "%.4g or %s", fmin(low, high), isnan(low) ? "less" : "more");
    } else {
        clv_element(html, "dd", "%.4g to %.4g", low, high);
    }
}

static clv_estimate target_of(const calibration *c) {
    return (clv_estimate){clv_number_at(c->json, "target"), clv_number_at(c->json, "target_ci95")};
}

static clv_estimate confirmation_of(const calibration *c) {
    return (clv_estimate){clv_number_at(c->confirmation, "mean"), clv_number_at(c->confirmation, "ci95")};
}

static void add_cards(const calibration *c, clv_text *html) {
    clv_open_card(VALUE_COLOUR, clv_with_aside(c->key, c->unit).string, html);
    clv_element(html, "dt", "Value");
    clv_element(html, "dd", "%s",
                isnan(c->value) ? "none" : clv_spell_value(json_object_get(c->json, "value"), NULL).string);
    add_interval(c, "interval", "95% interval", html);
    add_interval(c, "single_heap_interval", "If the target is one heap", html);
    clv_text_printf(html, "</dl></div>\n");

    clv_open_card(CONFIRMATION_COLOUR, clv_with_aside(c->quantity.title, c->quantity.unit).string, html);
    clv_element(html, "dt", "Target");
    clv_element(html, "dd", "%s", clv_spell(&c->quantity, target_of(c)).string);
    if (!isnan(confirmation_of(c).mean)) {
        bool agrees = json_is_true(json_object_get(c->confirmation, "agrees"));
        double runs = clv_number_at(c->confirmation, "n");
        clv_element(html, "dt", "At the value, in %.0f fresh run%s", runs, runs == 1 ? "" : "s");
        clv_element(html, agrees ? "dd" : "dd class=\"warning\"", "%s, which %s",
                    clv_spell(&c->quantity, confirmation_of(c)).string, agrees ? "agrees" : "does not agree");
    }
    if (!isnan(end_of(c, "range_seen", 0))) {
        clv_element(html, "dt", "Means seen");
        clv_element(html, "dd", "%s to %s",
                    clv_spell(&c->quantity, (clv_estimate){end_of(c, "range_seen", 0), NAN}).string,
                    clv_spell(&c->quantity, (clv_estimate){end_of(c, "range_seen", 1), NAN}).string);
    }
    clv_text_printf(html, "</dl></div>\n");
}

static clv_plot_point point_at(const calibration *c, double x, clv_estimate y) {
    double scale = c->quantity.scale;
    return (clv_plot_point){x, scale * y.mean, scale * (y.mean - y.ci95), scale * (y.mean + y.ci95)};
}

static void add_pair(clv_chart *chart, clv_plot_series pen, const char *label, clv_plot_point a,
                     clv_plot_point b) {
    clv_chart_begin(chart, pen, "%s", label);
    clv_chart_add(chart, a);
    clv_chart_add(chart, b);
}

/* Each run, since a level has too few for an interval that says much. Returns their x from `low` to `high`.
 */
static clv_plot_point add_runs(const clv_saved *saved, const calibration *c, clv_chart *chart) {
    const json_t *runs = json_object_get(saved->results, "runs");
    clv_plot_point reach = {.low = NAN, .high = NAN};
    clv_chart_begin(chart, (clv_plot_series){.style = CLV_PLOT_MARKERS, .colour = RUN_COLOUR}, "one run");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        double x = clv_number_at(json_object_get(run, "varied"), c->key);
        clv_chart_add(chart, point_at(c, x, (clv_estimate){clv_number_at(run, c->field), NAN}));
        reach.low = fmin(reach.low, x);
        reach.high = fmax(reach.high, x);
    }
    return reach;
}

static void add_target(const calibration *c, double from, double to, clv_chart *chart) {
    clv_plot_point left = point_at(c, from, target_of(c)), right = point_at(c, to, target_of(c));
    add_pair(chart, (clv_plot_series){.style = CLV_PLOT_DASHED, .colour = CLV_PLOT_BLACK}, "target", left,
             right);
    if (target_of(c).ci95 > 0) {
        add_pair(chart, (clv_plot_series){.style = CLV_PLOT_BAND, .colour = CLV_PLOT_GREY},
                 "the target's 95% interval", left, right);
    }
}

/* From the bottom of the frame to its top. An open end goes as far as the runs. */
static void add_value(const calibration *c, double from, double to, clv_chart *chart) {
    const clv_scale_map y = clv_fit_scale(&chart->plot, true);
    double low = end_of(c, "interval", 0), high = end_of(c, "interval", 1);
    if (!isnan(low) || !isnan(high)) {
        add_pair(chart, (clv_plot_series){.style = CLV_PLOT_BAND, .colour = VALUE_COLOUR},
                 isnan(low + high) ? "95% interval, open-ended" : "95% interval",
                 (clv_plot_point){isnan(low) ? from : low, NAN, y.low, y.high},
                 (clv_plot_point){isnan(high) ? to : high, NAN, y.low, y.high});
    }
    if (!isnan(c->value)) {
        add_pair(chart, (clv_plot_series){.style = CLV_PLOT_LINE, .colour = VALUE_COLOUR}, "value",
                 (clv_plot_point){.x = c->value, .y = y.low}, (clv_plot_point){.x = c->value, .y = y.high});
    }
}

/* With room for a bar that is drawn later, and a margin that keeps the target off the frame. */
static void fix_heights(clv_plot *plot, clv_plot_point bar) {
    const clv_scale_map y = clv_fit_scale(plot, true);
    double low = fmin(y.low, bar.low), high = fmax(y.high, bar.high);
    plot->y.min = low - 0.04 * (high - low);
    plot->y.max = high + 0.04 * (high - low);
}

static bool show_figure(clv_page *page, const calibration *c, clv_error *error) {
    clv_chart chart = {.plot = {.x = {.title = c->key, .unit = c->unit},
                                .y = {.title = c->quantity.title, .unit = c->quantity.unit},
                                .width = 1.5 * CLV_FIGURE_WIDTH,
                                .height = 1.3 * CLV_FIGURE_HEIGHT}};
    clv_plot_point reach = add_runs(page->saved, c, &chart);
    chart.plot.x.logarithmic = clv_spans_decades(reach.low, reach.high);
    add_target(c, reach.low, reach.high, &chart);
    const clv_plot_point confirmation = point_at(c, c->value, confirmation_of(c));
    fix_heights(&chart.plot, confirmation);
    add_value(c, reach.low, reach.high, &chart);
    if (!isnan(confirmation.y)) {
        clv_chart_begin(&chart,
                        (clv_plot_series){.style = CLV_PLOT_ERROR_BARS, .colour = CONFIRMATION_COLOUR},
                        "mean of the fresh runs");
        clv_chart_add(&chart, confirmation);
    }
    bool is_input = json_is_true(json_object_get(page->saved->groups[0].run, "angle_is_input")) &&
                    strcmp(c->field, "angle_deg") == 0;
    clv_caption caption =
        clv_caption_of(CLV_SLOT_ANSWER, "calibration", NULL, "%s against %s in every run, with the target.%s",
                       c->quantity.title, c->key, is_input ? " This engine's angle is an input." : "");
    return clv_show_chart(page, &caption, &chart, error);
}

bool clv_show_calibration(clv_page *page, const clv_sweep_grid *grid, clv_error *error) {
    const json_t *json = json_object_get(page->saved->results, "calibration");
    calibration c = {.json = json,
                     .confirmation = json_object_get(json, "confirmation"),
                     .key = clv_string_at(json, "key"),
                     .unit = grid->dimension_count > 1 ? grid->dimensions[1].unit : NULL,
                     .field = clv_string_at(json, "field"),
                     .quantity = clv_quantity_of(clv_string_at(json, "field")),
                     .value = clv_number_at(json, "value")};
    state(page, &c);
    add_cards(&c, &page->slots[CLV_SLOT_CARDS]);
    return grid->row_count == 0 || show_figure(page, &c, error);
}
