#include "api/batch.h"

#include <stdio.h>
#include <string.h>

#include "api/publish.h"
#include "api/results.h"
#include "io/sweep_csv.h"
#include "study/batch_json.h"

clv_settings *clv_batch_settings(const clv_commission *commission, clv_error *error) {
    clv_settings *settings = clv_settings_copy(commission->settings, error);
    if (settings && !clv_setting(settings, CLV_KEY_OUTPUT_RUNS)->given &&
        !clv_settings_set(settings, clv_keys[CLV_KEY_OUTPUT_RUNS].name, "none", 0, error)) {
        clv_settings_destroy(settings);
        return NULL;
    }
    return settings;
}

static int pass_on_progress(void *context, const char *activity, double fraction) {
    return clv_report_progress(context, activity, fraction, &(clv_error){0});
}

static clv_status work_here(void *context, const char *folder, const char *job,
                            clv_progress_function *progress, void *progress_context, char *message,
                            size_t size) {
    (void)context;
    clv_options options = {.progress = progress, .context = progress_context};
    clv_status status = clv_run_job(folder, job, &options);
    snprintf(message, size, "%s", clv_last_error());
    return status;
}

static bool hand_out(void *context, const char *ticket, const clv_progress *progress, clv_error *error) {
    const clv_commission *commission = context;
    const clv_options *options = commission->options;
    clv_worker_function *worker = options->worker ? options->worker : work_here;
    error->message[0] = '\0';
    error->status = worker(options->worker_context, commission->output.folder.string, ticket,
                           pass_on_progress, (void *)progress, error->message, sizeof error->message);
    /* Only the status comes back from a worker, and a run's own failure comes as CLV_BAD_INPUT. */
    error->cause = error->status == CLV_FAILED ? CLV_CAUSE_SYSTEM : CLV_CAUSE_OTHER;
    return error->status == CLV_OK;
}

/* A scenario's file gives the values that a study starts from, so only a key that was set beside it is named.
 */
static void warn_if_set(const clv_settings *settings, const char *key, clv_notes *warnings) {
    if (clv_was_set_apart(settings, key)) {
        clv_notes_add(warnings,
                      "%s is both set and varied; in every run the varied value replaces the one set", key);
    }
}

clv_batch clv_batch_of(clv_commission *commission, const clv_settings *settings, const clv_points *points) {
    const clv_options *options = commission->options;
    bool has_one_each = options->workers > 0 && !options->values[CLV_OPTION_THREADS].given;
    clv_batch batch = {.settings = settings,
                       .points = points,
                       .inputs = &commission->inputs,
                       .store = &commission->store,
                       .threads = has_one_each ? 1 : clv_options_threads(options),
                       .workers = options->workers,
                       .hand_out = hand_out,
                       .context = commission};
    for (size_t i = 0; i < commission->points.keys.count; i++) {
        warn_if_set(commission->settings, commission->points.keys.items[i], &batch.warnings);
    }
    if (options->values[CLV_OPTION_KEY].given) {
        warn_if_set(commission->settings, options->values[CLV_OPTION_KEY].text, &batch.warnings);
    }
    return batch;
}

void clv_name_cases(const clv_batch *batch, clv_notes *names) {
    for (size_t i = 0; i < batch->case_count; i++) {
        if (!batch->cases[i].refused) {
            clv_notes_add(names, "%s", batch->cases[i].name);
        }
    }
}

static bool save(clv_commission *commission, const clv_text *summary, const clv_text *scenario,
                 clv_results *results, clv_error *error) {
    clv_text *texts = results->texts;
    clv_notes names = {0};
    const char *folder = commission->output.staging.string;
    bool ok = clv_store_list_done(&commission->store, &names, error) &&
              clv_output_stage(&commission->output, error) &&
              clv_write_file_in(folder, "results.csv", &texts[CLV_FORMAT_CSV], error) &&
              clv_write_file_in(folder, "summary.csv", summary, error) &&
              (!scenario || clv_write_file_in(folder, CLV_CALIBRATED_FILE, scenario, error)) &&
              clv_write_file_in(folder, CLV_RESULTS_FILE, &texts[CLV_FORMAT_JSON], error) &&
              clv_publish(commission, &names,
                          scenario ? CLV_CALIBRATED_FILE ", summary.csv, results.json"
                                   : "summary.csv, results.csv, results.json",
                          &texts[CLV_FORMAT_TEXT], error);
    clv_notes_free(&names);
    return ok;
}

/* The warnings of hundreds of runs would bury the table. */
static void warn(const clv_options *options, const clv_notes *warnings) {
    enum { WARNINGS_SHOWN = 8 };
    clv_notes shown = {0};
    for (size_t i = 0; i < warnings->count && i < WARNINGS_SHOWN; i++) {
        size_t cut = clv_notes_subject(warnings, i)->brief_length;
        clv_notes_add(&shown, "%.*s%s", (int)(cut > 0 ? cut : strlen(warnings->items[i])), warnings->items[i],
                      cut > 0 ? "; ..." : "");
    }
    if (warnings->count > WARNINGS_SHOWN) {
        clv_notes_add(&shown, "and %zu more, which are in the report and in results.json",
                      warnings->count - WARNINGS_SHOWN);
    }
    clv_options_warn(options, &shown, NULL);
    clv_notes_free(&shown);
}

json_t *clv_gather_batch(const clv_commission *commission, const clv_batch *batch, const char *title,
                         const char *failure, clv_error *error) {
    clv_notes warnings = {0};
    json_t *json = clv_batch_json(batch, title, commission->command.bytes, failure, &warnings, error);
    if (json) {
        warn(commission->options, &warnings);
    }
    clv_notes_free(&warnings);
    return json;
}

bool clv_present_batch(clv_commission *commission, json_t *json, const clv_text *scenario,
                       clv_results *results, clv_error *error) {
    clv_text summary = {0};
    bool is_worth_saving =
        json_array_size(json_object_get(json, "runs")) > 0 || json_is_null(json_object_get(json, "error"));
    bool ok = clv_relocate_results(&commission->relocation, json, error) &&
              clv_write_sweep_csv(json_object_get(json, "runs"), &results->texts[CLV_FORMAT_CSV], error) &&
              clv_write_sweep_csv(json_object_get(json, "summary"), &summary, error);
    ok = clv_json_write(json, &results->texts[CLV_FORMAT_JSON], error) && ok &&
         (!is_worth_saving || save(commission, &summary, scenario, results, error));
    clv_text_free(&summary);
    return ok;
}
