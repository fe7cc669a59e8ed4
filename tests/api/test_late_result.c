/* On a shared file system, a worker's word that it is done may come before its result can be seen. */
#include "support/support.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "colluvia/colluvia.h"
#include "support/process.h"

enum { POLLS_HIDDEN = 2 };

static clv_path result_file;
static int polls;

static clv_status work_and_hide(void *context, const char *folder, const char *job,
                                clv_progress_function *progress, void *progress_context, char *message,
                                size_t size) {
    (void)progress, (void)progress_context;
    clv_status status = clv_run_job(folder, job, context);
    snprintf(message, size, "%s", clv_last_error());
    glob_t found;
    if (glob(scratch_path("out/checkpoints/*.result.clv").string, 0, NULL, &found) != 0) {
        return CLV_FAILED;
    }
    snprintf(result_file.string, sizeof result_file.string, "%s", found.gl_pathv[0]);
    globfree(&found);
    return rename(result_file.string, scratch_path("hidden").string) == 0 ? status : CLV_FAILED;
}

static int reveal_late(void *context, const char *activity, double fraction) {
    (void)context, (void)fraction;
    return !strstr(activity, "waiting") || ++polls != POLLS_HIDDEN ||
           rename(scratch_path("hidden").string, result_file.string) == 0;
}

TEST(a_sweep_waits_for_a_result_that_is_hidden) {
    clv_scenario *scenario = NULL;
    clv_options *options = NULL, *of_worker = NULL;
    clv_results *results = NULL;
    assert_int_equal(clv_scenario_parse("ca: {cells: 32}", &scenario), CLV_OK);
    assert_int_equal(clv_options_create(&options), CLV_OK);
    assert_int_equal(clv_options_create(&of_worker), CLV_OK);
    assert_int_equal(clv_options_set(options, "engines", "ca"), CLV_OK);
    assert_int_equal(clv_options_set(options, "vary", "ca.angle=25"), CLV_OK);
    assert_int_equal(clv_options_set(options, "out", scratch_path("out").string), CLV_OK);
    clv_options_listen(options, reveal_late, NULL, NULL);
    clv_options_delegate(options, work_and_hide, 1, of_worker);
    assert_int_equal(clv_sweep(scenario, options, &results), CLV_OK);
    assert_int_equal(polls, POLLS_HIDDEN);
    assert_contains(contents_of("out/results.csv"), "ca,");
    assert_int_equal(count_files("out/runs/*/series.csv"), 1);
    clv_results_destroy(results);
    clv_options_destroy(of_worker);
    clv_options_destroy(options);
    clv_scenario_destroy(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sweep_waits_for_a_result_that_is_hidden)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
