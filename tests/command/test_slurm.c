/* examples/sweep.slurm, under mocks of Slurm's commands. */
#include "support/support.h"

#include "support/process.h"

/* It runs the script again for as long as that requeues itself. */
static const char sbatch[] = "#!/bin/sh\n"
                             "export SLURM_JOB_ID=7\n"
                             "touch queued\n"
                             "while [ -e queued ]; do rm queued; bash \"$1\"; status=$?; done\n"
                             "exit $status\n";

static const char scontrol[] = "#!/bin/sh\n"
                               "[ \"$*\" = 'requeue 7' ] && touch queued\n";

/* The first step meets its time limit once a run is done. One engine and one seed keep the sweep short. */
static const char srun[] = "#!/bin/sh\n"
                           "shift\n"
                           "echo \"$1\" >>steps\n"
                           "[ \"$1\" = sweep ] || exec \"$COLLUVIA\" \"$@\"\n"
                           "\"$COLLUVIA\" $(echo \"$*\" | sed 's/--seeds 10/--engines ca --threads 1/') &\n"
                           "until ls sweep-7/checkpoints/*.result.clv >/dev/null 2>&1 || ! kill -0 $!; do\n"
                           "    sleep 0.01\n"
                           "done\n"
                           "kill -TERM $!\n"
                           "wait $!\n";

static const outcome *submit(const char *scenario) {
    scratch_file("sbatch", sbatch);
    scratch_file("scontrol", scontrol);
    scratch_file("srun", srun);
    scratch_file("scenario.yaml", scenario);
    return await_process(start_process(
        AS_WE_ARE, "rm -rf steps sweep-7 && mkdir -p examples && chmod +x sbatch scontrol srun && "
                   "mv scenario.yaml examples/aspect-ratio.yaml && "
                   "PATH=$PWD:$PATH exec sbatch '" SOURCE_DIR "/examples/sweep.slurm'"));
}

TEST(the_job_requeues_itself_at_its_limit_and_then_finishes) {
    const outcome *result = submit("grains: {source: sphere, size: 10 mm}\n"
                                   "experiment: {radius: 60 mm, height: 60 mm}\nca: {cells: 96}\n");
    assert_int_equal(result->status, 0);
    assert_contains(result->out.bytes, "of the 12 runs were done already");
    assert_string_equal(contents_of("steps"), "sweep\nresume\n");
    assert_int_equal(count_files("sweep-7/checkpoints/*.result.clv"), 12);
}

TEST(a_job_that_fails_is_not_requeued) {
    assert_int_equal(submit("gravity: -1\n")->status, 2);
    assert_string_equal(contents_of("steps"), "sweep\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_job_requeues_itself_at_its_limit_and_then_finishes),
        cmocka_unit_test(a_job_that_fails_is_not_requeued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
