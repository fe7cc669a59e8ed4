/* The exported functions that start a study, go on with one, or do a piece of one. */
#include "api/jobs.h"

#include <string.h>

#include "api/batch.h"
#include "api/results.h"
#include "base/draft.h"
#include "io/json.h"
#include "study/ticket.h"

#define STUDY_OPTIONS "engines shape seeds out overwrite"

static const struct {
    const char *function, *options;
    clv_job *carry_out;
} studies[] = {
    [CLV_COMPARE] = {"clv_compare", "converge observed observed-unit explain " STUDY_OPTIONS,
                     clv_carry_out_comparison},
    [CLV_SWEEP] = {"clv_sweep", "vary cases " STUDY_OPTIONS, clv_carry_out_sweep},
    [CLV_CALIBRATE] = {"clv_calibrate", "fit-key target range tolerance max-runs " STUDY_OPTIONS,
                       clv_carry_out_calibration},
};

static bool begin(clv_commission *commission, clv_results **results, clv_error *error) {
    if (clv_options_flag(commission->options, CLV_OPTION_EXPLAIN)) {
        return clv_explain(commission, results, error);
    }
    return (commission->kind != CLV_SWEEP || clv_read_sweep(commission, error)) &&
           (commission->kind != CLV_CALIBRATE || clv_check_calibration(commission, error)) &&
           clv_commission_open(commission, error) &&
           studies[commission->kind].carry_out(commission, results, error);
}

static clv_status finish(clv_call *call, clv_commission *commission, bool ok) {
    if (!ok) {
        clv_commission_break_off(commission, &call->error);
    }
    clv_commission_free(commission);
    return clv_call_end(call, ok);
}

static clv_status start(clv_job_kind kind, const clv_scenario *scenario, const clv_options *options,
                        clv_results **results) {
    clv_call call;
    clv_call_begin_for(&call, results);
    clv_commission commission = {.output = {.lock = -1}};
    return finish(
        &call, &commission,
        ((scenario && options && results) ||
         clv_refuse(&call.error, "%s: an argument is NULL", studies[kind].function)) &&
            clv_options_admit(options, studies[kind].function, studies[kind].options, &call.error) &&
            clv_commission_make(kind, scenario, options, &commission, &call.error) &&
            begin(&commission, results, &call.error));
}

clv_status clv_compare(const clv_scenario *scenario, const clv_options *options, clv_results **results) {
    return start(CLV_COMPARE, scenario, options, results);
}

clv_status clv_sweep(const clv_scenario *scenario, const clv_options *options, clv_results **results) {
    return start(CLV_SWEEP, scenario, options, results);
}

clv_status clv_calibrate(const clv_scenario *scenario, const clv_options *options, clv_results **results) {
    return start(CLV_CALIBRATE, scenario, options, results);
}

/* A script that resumes until it succeeds may come once more after the end. */
static bool show_finished(const char *folder, clv_results **results, clv_error *error) {
    clv_path path;
    *results = clv_join_path(folder, "results.json", &path, error) ? clv_results_create(folder, error) : NULL;
    if (!*results) {
        return false;
    }
    clv_text *texts = (*results)->texts;
    json_t *saved = clv_read_file(path.string, SIZE_MAX - 1, &texts[CLV_FORMAT_JSON], error)
                        ? json_loads(texts[CLV_FORMAT_JSON].bytes, 0, NULL)
                        : NULL;
    bool finished = json_is_null(json_object_get(saved, "error")) &&
                    json_is_array(json_object_get(saved, "runs")) &&
                    json_array_size(json_object_get(saved, "failed")) == 0;
    json_decref(saved);
    if (!finished) {
        clv_text_free(&texts[CLV_FORMAT_JSON]);
        return clv_refuse(error,
                          "%s holds no checkpoints to go on from; give the output folder of `run`, "
                          "`compare`, `sweep` or `calibrate`, or give that command again",
                          folder);
    }
    clv_text_printf(&texts[CLV_FORMAT_TEXT], "Nothing is left to do. The results are in %s\n", path.string);
    return true;
}

static bool resume(const char *folder, const clv_options *options, clv_commission *commission,
                   clv_results **results, clv_error *error) {
    if (!clv_is_folder(folder)) {
        return clv_refuse(error, "%s %s; give the output folder of the work that was stopped", folder,
                          clv_path_exists(folder) ? "is a file" : "does not exist");
    }
    bool is_unfinished = false;
    if (!clv_commission_reopen(folder, options, commission, &is_unfinished, error)) {
        return false;
    }
    if (!is_unfinished) {
        return show_finished(folder, results, error);
    }
    clv_options_warn(options, &commission->warnings, NULL);
    return studies[commission->kind].carry_out(commission, results, error);
}

clv_status clv_resume(const char *folder, const clv_options *options, clv_results **results) {
    clv_call call;
    clv_call_begin_for(&call, results);
    clv_commission commission = {.output = {.lock = -1}};
    return finish(&call, &commission,
                  clv_call_has(&call, folder && options && results) &&
                      resume(folder, options, &commission, results, &call.error));
}

static bool work(const char *folder, const char *job, const clv_options *options, clv_error *error) {
    clv_store store;
    if (clv_store_locate(folder, &store, error)) {
        clv_refresh_folder(
            store.folder.string); /* another node wrote the study, and may have left a checkpoint */
    }
    clv_commission commission;
    bool ok = clv_commission_load(folder, options, &commission, error);
    if (!ok) {
        error->status = CLV_FAILED;
        clv_error_prefix(error, "every worker must see the output folder: ");
    }
    clv_progress progress = clv_options_progress(options);
    clv_settings *settings = ok ? clv_batch_settings(&commission, error) : NULL;
    ok = settings && clv_do_ticket(job, settings, &commission.inputs, folder, &progress, error);
    clv_settings_destroy(settings);
    clv_commission_free(&commission);
    return ok;
}

clv_status clv_run_job(const char *folder, const char *job, const clv_options *options) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call, clv_call_has(&call, folder && job && options) &&
                                   work(folder, job, options, &call.error));
}
