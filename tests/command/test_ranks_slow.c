/* Three MPI ranks on loopback, as an unprivileged user. */
#include "support/support.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "support/process.h"

#define LAUNCH(ranks)                                                                                        \
    "exec mpirun -np " #ranks                                                                                \
    " --oversubscribe --mca btl self,tcp --mca btl_tcp_if_include lo --mca pml ob1 "                         \
    "--mca oob_tcp_if_include lo $COLLUVIA "
#define MPIRUN LAUNCH(3)
#define SWEEP "sweep small.yaml --json --seeds 2 --vary material.friction=0.3,0.6"
#define CALIBRATE "calibrate small.yaml --json --fit ca.angle --target runout_m=60mm"

static int write_scenario(void **state) {
    (void)state;
    scratch_file("small.yaml", "grains: {source: sphere, size: [9 mm, 11 mm], count: 80}\n"
                               "material: {young: 1 MPa, rolling_friction: 0.2}\n"
                               "experiment: {radius: 22 mm}\nca: {cells: 48}\n");
    return 0;
}

TEST(ranks_give_the_results_of_one_machine) {
    static const char *const commands[] = {SWEEP, CALIBRATE};
    for (size_t i = 0; i < 2; i++) {
        const outcome *result = colluvia("%s --threads 1 --out alone-%zu", commands[i], i);
        json_t *hashes = hashes_in(result),
               *found = json_deep_copy(json_object_get(result->json, "calibration"));
        result = await_process(start_process(UNPRIVILEGED, MPIRUN "%s --out ranks-%zu", commands[i], i));
        assert_hashes(result, hashes);
        assert_true(json_is_true(json_object_get(run_in(result, 0), "cores_shared")));
        assert_true(i == 0 || json_equal(found, json_object_get(result->json, "calibration")));
        json_decref(hashes);
        json_decref(found);
    }
}

/* Three checkpoints at once show three ranks at work. */
static pid_t start_three_runs(const char *command, const char *folder) {
    pid_t launcher = start_process(UNPRIVILEGED, MPIRUN "%s --out %s", command, folder);
    for (int seed = 1; seed <= 3; seed++) {
        char pattern[64];
        snprintf(pattern, sizeof pattern, "%s/checkpoints/*-seed-%d-*.older.clv", folder, seed);
        await_file(pattern);
    }
    return launcher;
}

TEST(a_job_that_is_ended_resumes) {
    static const char arguments[] =
        "sweep small.yaml --json --engines dem --seeds 4 --vary experiment.duration=20 "
        "--set output.checkpoint_every=20ms";
    json_t *hashes = hashes_in(colluvia("%s --out whole", arguments));
    pid_t launcher = start_three_runs(arguments, "ended");
    kill(launcher, SIGTERM);
    assert_int_not_equal(await_process(launcher)->status, 0);
    assert_hashes(await_process(start_process(UNPRIVILEGED, MPIRUN "resume ended --json")), hashes);

    launcher = start_three_runs(arguments, "warned");
    kill(launcher, SIGUSR1); /* which it passes on to the ranks */
    assert_int_equal(await_process(launcher)->status, 130);
    assert_hashes(colluvia("resume warned --json"), hashes);
    json_decref(hashes);
}

TEST(bad_input_is_told_once) {
    const outcome *result =
        await_process(start_process(UNPRIVILEGED, MPIRUN "sweep small.yaml --vary gravity=-1"));
    assert_int_equal(result->status, 2);
    const char *message = strstr(result->messages.bytes, "colluvia: gravity");
    assert_true(message && !strstr(message + 1, "colluvia: gravity"));
}

TEST(one_run_is_refused_once_on_several_ranks_and_runs_on_one) {
    const outcome *result = await_process(start_process(UNPRIVILEGED, MPIRUN "run small.yaml --engine ca"));
    assert_int_equal(result->status, 2);
    const char *message = strstr(result->messages.bytes, "`run` was started on 3 ranks");
    assert_true(message && !strstr(message + 1, "`run` was started"));
    assert_int_equal(count_files("colluvia-results*"), 0);
    result = await_process(start_process(UNPRIVILEGED, LAUNCH(1) "run small.yaml --engine ca"));
    assert_int_equal(result->status, 0);
    assert_true(exists("colluvia-results/results.json"));
}

int main(void) {
#ifndef CLV_HAVE_MPI
    return EXIT_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_give_the_results_of_one_machine),
        cmocka_unit_test(a_job_that_is_ended_resumes),
        cmocka_unit_test(bad_input_is_told_once),
        cmocka_unit_test(one_run_is_refused_once_on_several_ranks_and_runs_on_one),
    };
    return cmocka_run_group_tests(tests, write_scenario, NULL);
}
