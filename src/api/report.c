#include "api/report.h"

#include "api/results.h"

static bool write_report(clv_output *output, const clv_options *options, clv_error *error) {
    const clv_report_options wishes = {.limit = (size_t)(1e6 * options->values[CLV_OPTION_MAX_SIZE].number),
                                       .overwrite = clv_options_flag(options, CLV_OPTION_OVERWRITE)};
    const clv_delivery delivery = {
        .part = CLV_PART_REPORT, .index = CLV_REPORT_FILE, .dispensable = CLV_SCENARIO_FILE};
    clv_notes gaps = {0};
    bool ok = clv_output_stage(output, error) &&
              clv_write_report(output->folder.string, output->staging.string, &wishes, &gaps, error) &&
              clv_deliver(output, &delivery, options, error);
    if (ok) {
        clv_options_warn(options, &gaps, NULL);
    }
    clv_notes_free(&gaps);
    return ok;
}

bool clv_report_after_runs(clv_output *output, const clv_options *options) {
    clv_error error = {0};
    if (write_report(output, options, &error)) {
        return true;
    }
    clv_error_prefix(&error, "the results are saved, but not their report: ");
    clv_error_append(&error, "; `colluvia report` tries again");
    if (options->warning) {
        options->warning(options->context, error.message);
    }
    return false;
}

static bool rebuild(const char *folder, const clv_options *options, clv_results **results, clv_error *error) {
    if (!clv_is_folder(folder)) {
        return clv_refuse(error, "%s %s; give the output folder of `compare` or `run`", folder,
                          clv_path_exists(folder) ? "is a file" : "does not exist");
    }
    clv_output output = {.lock = -1};
    clv_path page;
    bool ok = clv_join_path(folder, CLV_REPORT_FILE, &page, error) &&
              clv_output_open(folder, &output, error) && write_report(&output, options, error);
    *results = ok ? clv_results_create(folder, error) : NULL;
    clv_output_close(&output);
    if (*results) {
        clv_text_printf(&(*results)->texts[CLV_FORMAT_TEXT], "Written: %s\n", page.string);
    }
    return *results != NULL;
}

clv_status clv_report(const char *folder, const clv_options *options, clv_results **results) {
    clv_call call;
    clv_call_begin_for(&call, results);
    return clv_call_end(&call, clv_call_has(&call, folder && options && results) &&
                                   clv_options_admit(options, __func__, "max-size overwrite", &call.error) &&
                                   rebuild(folder, options, results, &call.error));
}
