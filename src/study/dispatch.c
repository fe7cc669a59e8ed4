/* Starts a study of any kind, or resumes one from its folder. */
#include "study/dispatch.h"

#include "io/json.h"
#include "study/commands.h"
#include "study/results.h"

static clv_study_function *const carry_out[] = {[CLV_COMPARE] = clv_carry_out_comparison,
                                                [CLV_SWEEP] = clv_carry_out_sweep,
                                                [CLV_CALIBRATE] = clv_carry_out_calibration};

static bool begin(clv_study_request *request, clv_results **results, clv_error *error) {
    if (clv_options_flag(request->options, CLV_OPTION_EXPLAIN)) {
        return clv_explain(request, results, error);
    }
    return (request->kind != CLV_SWEEP || clv_read_sweep(request, error)) &&
           (request->kind != CLV_CALIBRATE || clv_check_calibration(request, error)) &&
           clv_request_open(request, error) && carry_out[request->kind](request, results, error);
}

static bool finish(clv_study_request *request, bool ok, clv_error *error) {
    if (!ok) {
        clv_request_stop(request, error);
    }
    clv_request_free(request);
    return ok;
}

bool clv_start_study(clv_study_kind kind, const clv_settings *settings, const clv_options *options,
                     clv_results **results, clv_error *error) {
    clv_study_request request;
    bool ok = clv_request_make(kind, settings, options, &request, error) && begin(&request, results, error);
    return finish(&request, ok, error);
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

static bool resume(const char *folder, const clv_options *options, clv_study_request *request,
                   clv_results **results, clv_error *error) {
    if (!clv_is_folder(folder)) {
        return clv_refuse(error, "%s %s; give the output folder of the work that was stopped", folder,
                          clv_path_exists(folder) ? "is a file" : "does not exist");
    }
    bool is_unfinished = false;
    if (!clv_request_reopen(folder, options, request, &is_unfinished, error)) {
        return false;
    }
    if (!is_unfinished) {
        return show_finished(folder, results, error);
    }
    clv_options_warn(options, &request->warnings, NULL);
    return carry_out[request->kind](request, results, error);
}

bool clv_resume_study(const char *folder, const clv_options *options, clv_results **results,
                      clv_error *error) {
    clv_study_request request = {.output = {.lock = -1}};
    return finish(&request, resume(folder, options, &request, results, error), error);
}
