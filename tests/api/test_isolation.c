/* Neither another simulation nor the caller's locale changes a result. */
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/command.h"
#include "support/library.h"
#include "support/support.h"

#define SMALL "experiment: {radius: 0.05, duration: 0.1}, dem: {spheres: 3}, ca: {cells: 32}, "

/* They differ in all that an engine might keep in a global. */
static const char *const scenarios[] = {
    "{" SMALL "grains: {count: 8, hull_vertices: 12}, material: {young: 2.5e6}}",
    "{" SMALL "grains: {count: 9, size: 0.02, hull_vertices: 16}, material: {young: 1.5e6, friction: 0.2}, "
    "gravity: 3.7, bullet: {solver: stock}}"};
static const char *const engines[] = {"bullet", "dem", "ca"};

static clv_simulation *start(size_t index) {
    return simulate(scenario_of(scenarios[index % 2]), engines[index / 2]);
}

static void *finish(void *simulation) {
    return clv_simulation_finish(simulation) == CLV_OK ? simulation : NULL;
}

TEST(simulations_in_turns_and_on_threads_end_as_they_do_alone) {
    enum { COUNT = 2 * CLV_COUNT_OF(engines) };
    clv_simulation *simulations[COUNT];
    pthread_t threads[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        simulations[i] = start(i);
    }
    for (size_t turn = 0; turn < (size_t)20 * COUNT; turn++) {
        clv_simulation *next = simulations[turn % COUNT];
        assert_ok(clv_simulation_step(next, gauge_of(next, "done") ? 0 : 2));
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, finish, simulations[i]), 0);
    }
    for (size_t i = 0; i < COUNT; i++) {
        void *finished = NULL;
        pthread_join(threads[i], &finished);
        assert_non_null(finished);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_string_equal(final_hash(simulations[i]).digits, final_hash(start(i)).digits);
    }
}

static void write_studies(const char *folder) {
    char path[2 * CLV_PATH_SIZE];
    clv_scenario *scenario = scenario_of(scenarios[0]);
    clv_options *options = options_for("bullet,dem,ca");
    clv_results *results = NULL;
    assert_ok(clv_scenario_set_number(scenario, "material.friction", 0.45));
    assert_ok(clv_options_set(options, "threads", "2"));
    assert_ok(clv_options_set(options, "seeds", "2"));
    snprintf(path, sizeof path, "%s/compared", scratch_path(folder).string);
    assert_ok(clv_options_set(options, "out", path));
    assert_ok(clv_compare(scenario, options, &results));
    clv_results_destroy(results);
    snprintf(path, sizeof path, "%s/grains", scratch_path(folder).string);
    clv_options_destroy(options);
    assert_ok(clv_options_create(&options));
    assert_ok(clv_options_set(options, "out", path));
    assert_ok(clv_options_set(options, "generate", "3"));
    assert_ok(clv_grains(NULL, 0, options, &results));
    clv_results_destroy(results);
    clv_options_destroy(options);
    clv_scenario_destroy(scenario);
}

static int shell(const char *line) {
    char command[2 * CLV_PATH_SIZE];
    snprintf(command, sizeof command, "cd '%s' && %s", scratch_path("").string, line);
    return system(command); // NOLINT(cert-env33-c)
}

TEST(a_locale_with_a_decimal_comma_changes_no_file) {
    char half[8];
    write_studies("plain");
    assert_int_equal(shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8"), 0);
    setenv("LOCPATH", scratch_path("").string, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    write_studies("german");
    snprintf(half, sizeof half, "%g", 0.5);
    assert_string_equal(half, "0,5");
    setlocale(LC_ALL, "C");
    /* Those that are left out hold the times of the runs, or hashes of them. */
    assert_int_equal(
        shell("diff -r -q -x 'results.*' -x report.html -x '*solve_s*' -x .colluvia-manifest plain german"),
        0);
    assert_contains(contents_of("german/compared/results.json"), "\"friction\": 0.45");
    assert_int_equal(shell("test $(awk -F, '{print NF}' */compared/results.csv | sort -u | wc -l) = 1"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simulations_in_turns_and_on_threads_end_as_they_do_alone),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
