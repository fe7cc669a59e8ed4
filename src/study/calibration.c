#include "study/calibration.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "study/lone_run.h"

/* The points stay in order, so the cases of later ones are numbered anew. */
static bool find_or_add_point(clv_calibration *calibration, double x, size_t *point, clv_error *error) {
    clv_points *points = &calibration->points;
    char text[32];
    snprintf(text, sizeof text, "%.12g", x);
    x = clv_strtod(text, NULL);
    for (*point = 0; *point < points->count && clv_strtod(points->values[*point], NULL) < x;) {
        ++*point;
    }
    if (*point < points->count && strcmp(points->values[*point], text) == 0) {
        return true;
    }
    if (!clv_points_add(points, &(const char *){text}, error)) {
        return false;
    }
    char *added = points->values[points->count - 1];
    memmove(points->values + *point + 1, points->values + *point,
            (points->count - 1 - *point) * sizeof added);
    points->values[*point] = added;
    for (size_t i = 0; i < calibration->batch.case_count; i++) {
        calibration->batch.cases[i].point += calibration->batch.cases[i].point >= *point;
    }
    return true;
}

static bool run_trials(void *context, clv_trial *trials, size_t count, clv_error *error) {
    clv_calibration *calibration = context;
    clv_batch *batch = &calibration->batch;
    uint64_t first_seed = (uint64_t)clv_setting(batch->settings, CLV_KEY_SEED)->number;
    size_t first = batch->case_count, point = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = find_or_add_point(calibration, trials[i].x, &point, error) &&
             clv_batch_add(batch, point, calibration->engine, first_seed + trials[i].seed_offset, 1,
                           calibration->progress, error);
    }
    ok = ok && calibration->before_runs(calibration->context, error) &&
         clv_batch_run(batch, calibration->progress, error);
    for (size_t i = 0; ok && i < count; i++) {
        const clv_batch_case *which = &batch->cases[first + i];
        trials[i].y =
            which->outcome == CLV_CASE_DONE ? clv_figure_named(&which->result, calibration->field) : NAN;
    }
    return ok;
}

static bool check_field(const char *field, const clv_network *network, clv_error *error) {
    clv_suggestion suggestion = {.typed = field};
    bool is_known = clv_find_field(field) < CLV_FIELD_COUNT;
    for (size_t i = 0; i < CLV_FIELD_COUNT; i++) {
        clv_suggestion_offer(&suggestion, clv_field_names[i], clv_field_names[i]);
    }
    for (const clv_gauge *gauge = network->gauges; gauge < network->gauges + network->gauge_count; gauge++) {
        if (gauge->reported) {
            is_known = is_known || strcmp(gauge->name.string, field) == 0;
            clv_suggestion_offer(&suggestion, gauge->name.string, gauge->name.string);
        }
    }
    return is_known || clv_refuse(error, "--target: this experiment gives no '%s'; %s '%s'?", field,
                                  suggestion.best ? "did you mean" : "is it a field of results.json, such as",
                                  suggestion.best ? suggestion.best : clv_field_names[CLV_FIELD_ANGLE]);
}

/* Even an engine that needs no seed of its own draws the cells that drops fall on. */
static bool is_the_same_for_every_seed(clv_engine_id engine, const clv_network *network) {
    bool draws = clv_engine_for(engine, network)->can.uses_seed;
    for (const clv_stage *stage = network->stages; stage < network->stages + network->stage_count; stage++) {
        draws = draws || (stage->action.kind == CLV_WORK_GROUND && stage->action.work.tool == CLV_TOOL_DROP);
    }
    return !draws;
}

/* Tries the scenario in the middle of the range, before any run is spent on it. */
static bool survey(clv_calibration *calibration, clv_error *error) {
    const clv_batch *batch = &calibration->batch;
    clv_goal *goal = &calibration->goal;
    char middle[32];
    double x = (goal->low + goal->high) / 2;
    snprintf(middle, sizeof middle, "%.12g", goal->whole ? round(x) : x);
    const clv_points point = {.keys = calibration->points.keys, .values = &(char *){middle}, .count = 1};
    clv_lone_run lone;
    bool ok = clv_lone_run_plan(batch->settings, &point, 0, batch->inputs, calibration->engine,
                                batch->threads, calibration->progress, &lone, error) &&
              check_field(calibration->field, &lone.model->network, error);
    goal->deterministic = ok && is_the_same_for_every_seed(calibration->engine, &lone.model->network);
    clv_lone_run_free(&lone);
    if (goal->deterministic && goal->seeds > 1) {
        clv_notes_add(&calibration->batch.warnings,
                      "--seeds is passed over, since every seed gives the same run");
    }
    const clv_parameter *key = clv_key_named(calibration->key);
    bool is_read = !key || clv_is_used_by(key, calibration->engine);
    return ok &&
           (is_read || clv_refuse(error, "--fit: the engine %s does not use %s; choose one with --engine",
                                  clv_engine_names[calibration->engine], calibration->key));
}

bool clv_calibration_run(clv_calibration *calibration, clv_error *error) {
    return clv_points_add_key(&calibration->points, calibration->key, error) && survey(calibration, error) &&
           clv_search(&calibration->goal, run_trials, calibration, &calibration->finding, error);
}
