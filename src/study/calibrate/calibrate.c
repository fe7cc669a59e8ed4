/* A calibration: from its options to its search, and from the result to its results and its scenario. */
#include <stdio.h>
#include <string.h>

#include "io/scenario_yaml.h"
#include "io/settings_json.h"
#include "report/columns.h"
#include "report/sweep_table.h"
#include "study/calibrate/calibration.h"
#include "study/dispatch.h"
#include "study/request/publish.h"
#include "study/results.h"
#include "study/sweep/held_report.h"
#include "study/sweep/run_set_request.h"
#include "study/sweep/single_run.h"

typedef struct work {
    clv_study_request *request;
    clv_calibration calibration;
} work;

/* Without a choice, a key of one engine alone is fitted in that engine. */
static bool choose_engine(const clv_options *options, clv_calibration *calibration, clv_error *error) {
    const clv_parameter *key = clv_key_named(calibration->key);
    bool engines[CLV_ENGINE_COUNT] = {0};
    bool is_open = !options->values[CLV_OPTION_ENGINES].given || clv_options_leave_engine_open(options);
    bool ok = is_open || clv_options_engines(options, engines, error);
    calibration->engine = clv_default_engine(NULL)->id;
    for (clv_engine_id engine = 0; engine < CLV_ENGINE_COUNT; engine++) {
        if (is_open ? key && key->engines == 1U << engine : engines[engine]) {
            calibration->engine = engine;
        }
    }
    return ok && (is_open || clv_count_engines(engines) == 1 ||
                  clv_refuse(error, "a calibration is of one engine"));
}

static bool read_options(const clv_study_request *request, clv_calibration *calibration, clv_error *error) {
    const clv_value *values = request->options->values;
    const clv_calibration_options given = {values[CLV_OPTION_KEY].text, values[CLV_OPTION_TARGET].text,
                                           values[CLV_OPTION_RANGE].text, values[CLV_OPTION_TOLERANCE].text};
    if (!given.key || !given.target) {
        return clv_refuse(error, "a calibration needs --fit KEY and --target FIELD=VALUE");
    }
    calibration->goal.seeds = (size_t)values[CLV_OPTION_SEEDS].number;
    calibration->goal.most_runs = (size_t)values[CLV_OPTION_MAX_RUNS].number;
    if (!clv_read_calibration_options(&given, request->settings, calibration, error) ||
        !choose_engine(request->options, calibration, error)) {
        return false;
    }
    clv_goal completed = calibration->goal;
    return clv_goal_complete(&completed, error);
}

bool clv_check_calibration(clv_study_request *request, clv_error *error) {
    return read_options(request, &(clv_calibration){0}, error);
}

/* More runs or a finer tolerance carry the same calibration on, and another target would replace its answer.
 */
static bool commit(void *context, clv_error *error) {
    work *job = context;
    const clv_calibration *calibration = &job->calibration;
    clv_notes names = {0};
    clv_name_cases(&calibration->set, &names);
    clv_notes_add(&names, "%s=%.12g", calibration->field, calibration->goal.target);
    bool ok = clv_request_commit(job->request, &names, error);
    clv_notes_free(&names);
    return ok;
}

static void write_heading(const clv_calibration *calibration, clv_text *yaml) {
    clv_text statement = {0}, folded = {0};
    clv_text_printf(&statement, "Calibrated for the engine %s. ", clv_engine_names[calibration->engine]);
    clv_describe_calibration(calibration, &statement);
    clv_describe_held(&calibration->set, &statement);
    clv_append_folded(&folded, "", clv_text_string(&statement));
    for (char *rest = folded.bytes; rest && *rest;) {
        clv_text_printf(yaml, "# %s\n", strsep(&rest, "\n"));
    }
    clv_text_free(&statement);
    clv_text_free(&folded);
}

static bool write_scenario(work *job, clv_text *yaml, clv_error *error) {
    const clv_calibration *calibration = &job->calibration;
    char value[32];
    snprintf(value, sizeof value, "%.12g", calibration->result.value);
    const clv_points point = {.keys = calibration->points.keys, .values = &(char *){value}, .count = 1};
    clv_model *model = clv_model_at(job->request->settings, &point, 0, &job->request->inputs, error);
    json_t *json = model ? clv_settings_json(model->settings) : NULL;
    bool ok = model && clv_relocate_scenario(&job->request->relocation, json, error);
    if (ok) {
        write_heading(calibration, yaml);
        clv_append_scenario_yaml(json, yaml);
    }
    json_decref(json);
    clv_model_destroy(model);
    return ok;
}

static bool present(work *job, const char *failure, clv_results **results, clv_error *error) {
    const clv_calibration *calibration = &job->calibration;
    bool has_scenario = !failure && clv_has_calibrated(&calibration->result);
    clv_text title = {0}, scenario = {0};
    clv_text_printf(&title, "A calibration of %s in the engine %s, to %s = %g.", calibration->key,
                    clv_engine_names[calibration->engine], calibration->field, calibration->goal.target);
    *results = !has_scenario || write_scenario(job, &scenario, error)
                   ? clv_results_create(job->request->output.folder.string, error)
                   : NULL;
    json_t *json = *results ? clv_gather_run_set(job->request, &calibration->set, clv_text_string(&title),
                                                 failure, error)
                            : NULL;
    if (json && !failure) {
        json = clv_json_set(json, "calibration",
                            clv_calibration_json(calibration, has_scenario ? CLV_CALIBRATED_FILE : NULL));
    }
    if (json) {
        clv_write_sweep_table(json, calibration->field, &(*results)->texts[CLV_FORMAT_TEXT]);
    }
    bool ok =
        json && clv_present_run_set(job->request, json, has_scenario ? &scenario : NULL, *results, error);
    clv_text_free(&title);
    clv_text_free(&scenario);
    return ok;
}

static bool calibrate(work *job, clv_results **results, clv_error *error) {
    clv_calibration *calibration = &job->calibration;
    if (!clv_calibration_run(calibration, error)) {
        if (job->request->is_committed) {
            present(job, error->message, results, &(clv_error){0});
        }
        return false;
    }
    return present(job, NULL, results, error) &&
           (clv_has_calibrated(&calibration->result) ||
            clv_fail(error, "%s is not calibrated: the verdict is %s", calibration->key,
                     clv_search_verdict_word(calibration->result.kind)));
}

bool clv_carry_out_calibration(clv_study_request *request, clv_results **results, clv_error *error) {
    clv_progress progress = clv_options_progress(request->options);
    work job = {request, {.progress = &progress, .before_runs = commit, .context = &job}};
    clv_settings *settings = clv_run_set_settings(request, error);
    job.calibration.set = clv_run_set_of(request, settings, &job.calibration.points);
    bool ok = settings && read_options(request, &job.calibration, error) && calibrate(&job, results, error);
    clv_run_set_free(&job.calibration.set);
    clv_points_free(&job.calibration.points);
    clv_settings_destroy(settings);
    return ok;
}
