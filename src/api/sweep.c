/* A sweep: from its options to its cases, and from those to its results. */
#include "api/batch.h"
#include "api/jobs.h"
#include "api/results.h"
#include "io/case_table.h"
#include "report/sweep_table.h"

enum { RUNS_MAX = 30000 };

bool clv_read_sweep(clv_commission *commission, clv_error *error) {
    const clv_options *options = commission->options;
    const clv_value *table = &options->values[CLV_OPTION_CASES];
    clv_points *points = &commission->points;
    if (!table->given && options->variations.count == 0) {
        return clv_refuse(error, "a sweep needs --vary KEY=A,B,C or --cases FILE");
    }
    bool ok = !table->given || clv_read_case_table(table->text, points, error);
    for (size_t i = 0; ok && i < options->variations.count; i++) {
        ok = clv_points_vary(points, options->variations.items[i], error) || clv_fail_at(error, "--vary: ");
    }
    if (ok && options->values[CLV_OPTION_SHAPE].given && clv_points_vary_key(points, CLV_KEY_SHAPE)) {
        return clv_refuse(error, "--shape would replace every value of grains.shape; give one of the two");
    }
    return ok && clv_points_check(points, commission->settings, error);
}

/* The first refusal of an engine that refuses at every point, or NULL. */
static const char *refusal_throughout(const clv_batch *batch, clv_engine_id engine) {
    const char *first = NULL;
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        if (which->engine == engine && !which->refused) {
            return NULL;
        }
        first = !first && which->engine == engine ? which->failure : first;
    }
    return first;
}

static bool leave_out_engines(clv_batch *batch, bool were_named, clv_error *error) {
    bool any_runs = false;
    for (size_t i = 0; i < batch->case_count; i++) {
        any_runs = any_runs || !batch->cases[i].refused;
    }
    for (clv_engine_id engine = 0; engine < CLV_ENGINE_COUNT; engine++) {
        const char *refusal = refusal_throughout(batch, engine);
        if (refusal && (were_named || !any_runs)) {
            return clv_refuse(error, "%s", refusal);
        }
        if (refusal) {
            clv_notes_add(&batch->notes, "The engine %s is left out (%s).", clv_engine_names[engine],
                          refusal);
            clv_batch_drop_engine(batch, engine);
        }
    }
    return true;
}

/* At once, and not after a night of other runs. */
static void warn_of_refusals(const clv_batch *batch, const clv_options *options) {
    clv_notes warnings = {0};
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        if (which->refused) {
            clv_text where = {0};
            clv_describe_point(batch->points, which->point, &where);
            clv_notes_add(&warnings, "%s cannot run %s: %s", clv_engine_names[which->engine],
                          clv_text_string(&where), which->failure);
            clv_text_free(&where);
        }
    }
    clv_options_warn(options, &warnings, NULL);
    clv_notes_free(&warnings);
}

static bool plan(clv_commission *commission, clv_batch *batch, const clv_progress *progress,
                 clv_error *error) {
    const clv_value *values = commission->options->values;
    bool engines[CLV_ENGINE_COUNT] = {0};
    size_t seeds = values[CLV_OPTION_SEEDS].given ? (size_t)values[CLV_OPTION_SEEDS].number : 1;
    uint64_t first_seed = (uint64_t)clv_setting(batch->settings, CLV_KEY_SEED)->number;
    bool ok = clv_options_engines(commission->options, engines, error);
    size_t runs = batch->points->count * seeds * clv_count_engines(engines);
    ok = ok && (runs <= RUNS_MAX ||
                clv_refuse(error, "that is %zu runs, and a sweep has at most %d", runs, RUNS_MAX));
    for (size_t point = 0; ok && point < batch->points->count; point++) {
        ok = clv_report_progress(progress, "checking the cases", 0, error);
        for (clv_engine_id engine = 0; ok && engine < CLV_ENGINE_COUNT; engine++) {
            ok = !engines[engine] || clv_batch_add(batch, point, engine, first_seed, seeds, progress, error);
        }
    }
    if (!ok || !leave_out_engines(batch, values[CLV_OPTION_ENGINES].given, error)) {
        return false;
    }
    clv_notes names = {0};
    clv_name_cases(batch, &names);
    ok = clv_commission_settle(commission, &names, error);
    clv_notes_free(&names);
    return ok;
}

static bool present(clv_commission *commission, const clv_batch *batch, const char *failure,
                    clv_results **results, clv_error *error) {
    clv_text title = {0};
    const clv_notes *keys = &batch->points->keys;
    for (size_t i = 0; i < keys->count; i++) {
        clv_text_printf(&title, "%s%s%s",
                        i == 0                ? "A sweep over "
                        : i + 1 < keys->count ? ", "
                                              : " and ",
                        keys->items[i], i + 1 < keys->count ? "" : ".");
    }
    *results = clv_results_create(commission->output.folder.string, error);
    json_t *json =
        *results ? clv_gather_batch(commission, batch, clv_text_string(&title), failure, error) : NULL;
    clv_text_free(&title);
    if (!json) {
        return false;
    }
    clv_text *table = &(*results)->texts[CLV_FORMAT_TEXT];
    clv_write_sweep_table(json, NULL, table);
    if (batch->found_count > 0) {
        clv_text_printf(table, "\n%zu of the %zu runs were done already.\n", batch->found_count,
                        batch->case_count);
    }
    return clv_present_batch(commission, json, NULL, *results, error);
}

static bool check_no_failures(const clv_batch *batch, clv_error *error) {
    size_t failed = 0;
    for (size_t i = 0; i < batch->case_count; i++) {
        failed += batch->cases[i].outcome == CLV_CASE_FAILED;
    }
    return failed == 0 || clv_fail(error, "%zu of %zu runs failed; results.json gives each cause", failed,
                                   batch->case_count);
}

static bool sweep(clv_commission *commission, clv_batch *batch, clv_results **results, clv_error *error) {
    clv_progress progress = clv_options_progress(commission->options);
    if (!plan(commission, batch, &progress, error)) {
        return false;
    }
    warn_of_refusals(batch, commission->options);
    bool finished = clv_batch_run(batch, &progress, error);
    if (finished) {
        clv_store_forget_preparations(&commission->store);
    }
    return present(commission, batch, finished ? NULL : error->message, results,
                   finished ? error : &(clv_error){0}) &&
           finished && check_no_failures(batch, error);
}

bool clv_carry_out_sweep(clv_commission *commission, clv_results **results, clv_error *error) {
    clv_settings *settings = clv_batch_settings(commission, error);
    clv_batch batch = clv_batch_of(commission, settings, &commission->points);
    bool ok = settings && sweep(commission, &batch, results, error);
    clv_batch_free(&batch);
    clv_settings_destroy(settings);
    return ok;
}
