/* clv_verify: from the names of cases to their findings, and from those to the texts and the folder. */
#include "verify/verify.h"

#include "api/call.h"
#include "study/install.h"
#include "study/results.h"

static const char *const output_names[] = {"verify.json", "verify.csv", "figures/", NULL};

typedef struct work {
    const clv_options *options;
    clv_verify_options choice;
    clv_findings findings;
    clv_output output;
} work;

static bool save(work *job, clv_text *texts, clv_error *error) {
    const char *folder = job->output.staging.string;
    clv_path figures;
    bool ok = clv_output_stage(&job->output, error) && clv_join_path(folder, "figures", &figures, error) &&
              clv_make_folder(figures.string, error);
    for (size_t i = 0; ok && i < job->findings.figure_count; i++) {
        ok = clv_figure_save(&job->findings.figures[i], figures.string, error);
    }
    ok = ok && clv_write_file_in(folder, "verify.csv", &texts[CLV_FORMAT_CSV], error) &&
         clv_write_file_in(folder, "verify.json", &texts[CLV_FORMAT_JSON], error) &&
         clv_install_output(&job->output, &(clv_delivery){.part = CLV_PART_VERIFY, .index = "verify.json"},
                            job->options, error);
    if (ok) {
        clv_text_printf(&texts[CLV_FORMAT_TEXT], "\nWritten to %s: verify.json, verify.csv, figures\n",
                        job->output.folder.string);
    }
    return ok;
}

static bool present(work *job, const char *failure, clv_results **results, clv_error *error) {
    *results = clv_results_create(job->output.folder.string, error);
    if (!*results) {
        return false;
    }
    clv_text *texts = (*results)->texts;
    clv_write_findings_table(&job->findings, &texts[CLV_FORMAT_TEXT]);
    clv_write_findings_csv(&job->findings, &texts[CLV_FORMAT_CSV]);
    return clv_write_findings_json(&job->findings, failure, &texts[CLV_FORMAT_JSON], error) &&
           (job->findings.check_count == 0 || save(job, texts, error)) &&
           clv_text_check(&texts[CLV_FORMAT_TEXT], error);
}

static bool run(work *job, clv_results **results, clv_error *error) {
    const clv_options *options = job->options;
    if (!clv_output_open(options->values[CLV_OPTION_OUT].text, &job->output, error) ||
        !clv_check_installable(&job->output, output_names, CLV_PART_VERIFY, options, error)) {
        return false;
    }
    const clv_progress progress = clv_options_progress(options);
    clv_error stop = {0};
    bool finished = clv_verify_run(&job->choice, &progress, &job->findings, &stop);
    bool presented = present(job, finished ? NULL : stop.message, results, error);
    if (!finished) {
        *error = stop;
    }
    size_t missed = clv_count_verdicts(&job->findings, CLV_CHECK_MISSED);
    size_t judged = missed + clv_count_verdicts(&job->findings, CLV_CHECK_PASSED);
    return finished && presented &&
           (missed == 0 || clv_fail(error, "%zu of %zu checks missed", missed, judged));
}

static bool list(const work *job, clv_results **results, clv_error *error) {
    *results = clv_results_create(NULL, error);
    return *results && clv_verify_list(&job->choice, &(*results)->texts[CLV_FORMAT_TEXT],
                                       &(*results)->texts[CLV_FORMAT_JSON], error);
}

static bool verify(work *job, clv_results **results, clv_error *error) {
    job->choice.quick = clv_options_flag(job->options, CLV_OPTION_QUICK);
    job->choice.threads = clv_options_threads(job->options);
    if (!clv_options_engines(job->options, job->choice.engines, error) ||
        !clv_verify_check_choice(&job->choice, error)) {
        return false;
    }
    return clv_options_flag(job->options, CLV_OPTION_LIST) ? list(job, results, error)
                                                           : run(job, results, error);
}

clv_status clv_verify(const char *const *cases, size_t count, const clv_options *options,
                      clv_results **results) {
    clv_call call;
    clv_call_begin_for(&call, results);
    work job = {.options = options, .choice = {.names = cases, .name_count = count}, .output = {.lock = -1}};
    bool ok = clv_call_has(&call, clv_none_is_null(cases, count) && options && results) &&
              clv_options_admit(options, __func__, "quick list engines out overwrite", &call.error) &&
              verify(&job, results, &call.error);
    clv_output_close(&job.output);
    clv_findings_free(&job.findings);
    return clv_call_end(&call, ok);
}
