/* SIGKILL at random moments. Each kill falls in a fresh command, or in the resuming of one killed before. */
#include "support/support.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/random.h"
#include "support/process.h"

static const char scenario[] = "grains: {count: 36, size: 30 mm, shape: clump}\n"
                               "material: {young: 5 MPa}\n"
                               "experiment: {radius: 55 mm}\n"
                               "dem: {spheres: 4}\nca: {cells: 128}\n"
                               "output: {checkpoint_every: 10 ms}\n";

/* The moments are spread over the time that the unbroken command took, so they suit any machine. */
static void kill_at_random(const char *name, const char *arguments, int kills_wanted) {
    scratch_file("small.yaml", scenario);
    double start = clv_wall_seconds();
    json_t *unbroken = hashes_in(colluvia("%s --json --out %s", arguments, name));
    double duration = clv_wall_seconds() - start;
    clv_random random = clv_random_stream(1, name, 0);
    int kills = 0, with_checkpoints = 0;
    for (int round = 0; kills < kills_wanted; round++) {
        assert_true(round < 20 * kills_wanted);
        char folder[32], study[64], checkpoints[64];
        snprintf(folder, sizeof folder, "%s-%d", name, round);
        snprintf(study, sizeof study, "%s/checkpoints/study.clv", folder);
        snprintf(checkpoints, sizeof checkpoints, "%s/checkpoints/*.older.clv", folder);
        pid_t process = start_process(AS_WE_ARE, "exec $COLLUVIA %s --json --out %s", arguments, folder);
        await_file(study);
        for (int again = 0; again < 3; again++) {
            usleep((useconds_t)(1e6 * duration * clv_random_between(&random, 0, 1) / (again + 1)));
            kill(process, SIGKILL);
            bool was_killed = await_process(process)->status == -SIGKILL;
            kills += was_killed;
            with_checkpoints += was_killed && count_files(checkpoints) > 0;
            process = start_process(AS_WE_ARE, "exec $COLLUVIA resume %s --json", folder);
        }
        const outcome *resumed = await_process(process);
        assert_hashes(resumed, unbroken);
        assert_null(strstr(clv_text_string(&resumed->messages), "checkpoints/"));
    }
    assert_true(with_checkpoints > 0);
    json_decref(unbroken);
}

TEST(runs_resume_to_the_same_bits) {
    kill_at_random("dem", "run small.yaml --engine dem --set experiment.duration=20 --threads 1", 6);
    kill_at_random("bullet",
                   "run small.yaml --engine bullet --shape hull --set experiment.duration=5 --threads 1", 6);
    kill_at_random("ca", "run small.yaml --engine ca --set ca.cells=320 --threads 1", 4);
}

TEST(so_do_comparisons_whose_runs_depend_on_each_other) {
    kill_at_random("compare", "compare small.yaml --seeds 2 --threads 2", 6);
}

TEST(and_sweeps) {
    kill_at_random("sweep", "sweep small.yaml --vary experiment.release=instant,0.5 --seeds 2 --threads 2",
                   10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_resume_to_the_same_bits),
        cmocka_unit_test(so_do_comparisons_whose_runs_depend_on_each_other),
        cmocka_unit_test(and_sweeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
