#include "study/calibrate/calibration.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "study/sweep/single_run.h"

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
    for (size_t i = 0; i < calibration->set.case_count; i++) {
        calibration->set.cases[i].point += calibration->set.cases[i].point >= *point;
    }
    return true;
}

static bool run_trials(void *context, clv_trial *trials, size_t count, clv_error *error) {
    clv_calibration *calibration = context;
    clv_run_set *set = &calibration->set;
    uint64_t first_seed = (uint64_t)clv_setting(set->settings, CLV_KEY_SEED)->number;
    size_t first = set->case_count, point = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = find_or_add_point(calibration, trials[i].x, &point, error) &&
             clv_run_set_add(set, point, calibration->engine, first_seed + trials[i].seed_offset, 1,
                             calibration->progress, error);
    }
    ok = ok && calibration->before_runs(calibration->context, error) &&
         clv_run_set_run(set, calibration->progress, error);
    for (size_t i = 0; ok && i < count; i++) {
        const clv_run_set_case *which = &set->cases[first + i];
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
static bool try_middle(clv_calibration *calibration, clv_error *error) {
    const clv_run_set *set = &calibration->set;
    clv_goal *goal = &calibration->goal;
    char middle[32];
    double x = (goal->low + goal->high) / 2;
    snprintf(middle, sizeof middle, "%.12g", goal->whole ? round(x) : x);
    const clv_points point = {.keys = calibration->points.keys, .values = &(char *){middle}, .count = 1};
    clv_single_run single;
    bool ok = clv_single_run_plan(set->settings, &point, 0, set->inputs, calibration->engine, set->threads,
                                  calibration->progress, &single, error) &&
              check_field(calibration->field, &single.model->network, error);
    goal->deterministic = ok && is_the_same_for_every_seed(calibration->engine, &single.model->network);
    clv_single_run_free(&single);
    if (goal->deterministic && goal->seeds > 1) {
        clv_notes_add(&calibration->set.warnings,
                      "--seeds is passed over, since every seed gives the same run");
    }
    const clv_parameter *key = clv_key_named(calibration->key);
    bool is_read = !key || clv_is_used_by(key, calibration->engine);
    return ok &&
           (is_read || clv_refuse(error, "--fit: the engine %s does not use %s; choose one with --engine",
                                  clv_engine_names[calibration->engine], calibration->key));
}

bool clv_calibration_run(clv_calibration *calibration, clv_error *error) {
    return clv_points_add_key(&calibration->points, calibration->key, error) &&
           try_middle(calibration, error) &&
           clv_search(&calibration->goal, run_trials, calibration, &calibration->result, error);
}
