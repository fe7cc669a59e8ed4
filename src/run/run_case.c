#include "run/run_case.h"

#include "base/machine.h"
#include "run/checkpoint.h"
#include "run/simulation_run.h"

/* `kept_s` is when the last checkpoint was done. */
static bool keep(clv_simulation_run *run, clv_occasion occasion, double *kept_s, clv_error *error) {
    const clv_keeper *keeper = run->spec->keeper;
    clv_archive checkpoint = {0};
    bool ok = clv_archive_run(&checkpoint, run, error) &&
              keeper->keep(keeper->context, occasion, &checkpoint, error);
    clv_archive_free(&checkpoint);
    *kept_s = clv_wall_seconds();
    return ok;
}

static bool report_and_keep(clv_simulation_run *run, const clv_progress *progress, double *kept_s,
                            clv_error *error) {
    const clv_keeper *keeper = run->spec->keeper;
    bool goes_on = !run->doing || clv_report_progress(progress, run->doing, run->fraction, error);
    bool is_due = keeper && (!goes_on || clv_wall_seconds() - *kept_s >= keeper->every_s);
    return (!is_due || keep(run, CLV_ON_THE_WAY, kept_s, error)) && goes_on;
}

static bool run_stages(clv_simulation_run *run, const clv_progress *progress, clv_error *error) {
    const clv_keeper *keeper = run->spec->keeper;
    double kept_s = run->begun_s;
    bool ok = !keeper || !keeper->start_from || clv_archive_run(keeper->start_from, run, error);
    while (ok && !clv_run_is_done(run)) {
        bool shares = keeper && keeper->wants_prepared && clv_run_is_at_release(run);
        ok = (!shares || keep(run, CLV_PREPARED, &kept_s, error)) && clv_run_proceed(run, error) &&
             report_and_keep(run, progress, &kept_s, error);
    }
    return ok;
}

bool clv_run_case(const clv_case *spec, const clv_progress *progress, clv_run_result *result,
                  clv_settled *settled, clv_error *error) {
    clv_simulation_run run;
    bool ok = clv_run_begin(spec, result, settled, &run, error) && run_stages(&run, progress, error) &&
              clv_run_finish(&run, error);
    clv_run_free(&run);
    if (!ok) {
        clv_run_explain(&run, error);
        clv_run_result_free(result);
    }
    return ok;
}
