/* Which commands are ranks, and which cores workers get. Shell scripts stand in for Slurm. */
#include "support/support.h"

#include <string.h>

#include "support/process.h"

#define RUN "run small.yaml --engine ca --threads 1"
#define SWEEP "sweep small.yaml --engines ca --threads 1 --vary ca.angle=20,30"
#define PMI "PMI_FD=9 PMI_SIZE=4 PMI_RANK=0 PMIX_RANK=0 "

/* `sh task RANK COMMAND...` becomes that task of `srun -n 4 COMMAND...`. */
static const char task[] = "export SLURM_JOB_ID=7 SLURM_NTASKS=4 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4\n"
                           "export SLURM_PROCID=$1 SLURM_TASK_PID=$$\n"
                           "shift\n"
                           "exec \"$@\"\n";

static int write_files(void **state) {
    (void)state;
    scratch_file("task", task);
    scratch_file("small.yaml", "grains: {source: sphere, size: 10 mm, count: 80}\n"
                               "experiment: {radius: 22 mm}\nca: {cells: 32}\noutput: {runs: none}\n");
    static const char script[] = "$COLLUVIA " SWEEP " && $COLLUVIA " RUN " && true\n";
    scratch_file("script", script);
    scratch_file("slurm_script", script);
    return 0;
}

static const outcome *in_shell(const char *line) {
    return await_process(start_process(AS_WE_ARE, "rm -rf colluvia-results*; %s", line));
}

TEST(a_shell_or_a_script_in_an_allocation_is_not_a_rank) {
    static const char *const lines[] = {
        "SLURM_JOB_ID=7 SLURM_NTASKS=4 SLURM_PROCID=0 sh slurm_script", "sh task 0 sh script",
        PMI "script -qec 'sh task 0 sh script' /dev/null </dev/null", /* as under `srun --pty` */
        PMI "sh task 0 sh ./slurm_script",                            /* submitted from such a shell */
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert_int_equal(in_shell(lines[i])->status, 0);
        assert_int_equal(count_files("colluvia-results*/results.json"), 2);
    }
}

TEST(copies_of_one_run_are_refused) {
    static const char *const lines[] = {
        "sh task 0 $COLLUVIA " RUN,
        "sh task 0 timeout 60 $COLLUVIA compare small.yaml",
        "sh task 0 $COLLUVIA verify --list",
        "PMI_SIZE=4 PMI_RANK=0 $COLLUVIA " RUN,
        "echo '$COLLUVIA " RUN "; exit' >wrapper; " PMI "setsid -w sh task 0 sh wrapper",
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        const outcome *result = in_shell(lines[i]);
        assert_int_equal(result->status, 2);
        assert_contains(result->messages.bytes, "on 4 ranks by mpirun or srun, but it cannot be shared");
        assert_int_equal(count_files("colluvia-results*"), 0);
    }
    const outcome *result = in_shell("sh task 1 $COLLUVIA " RUN);
    assert_int_equal(result->status, 2);
    assert_string_equal(clv_text_string(&result->messages), "");
}

/* It prints the cores of the shell, and those of each thread of the sweep and of its workers. */
TEST(openmps_variables_bind_no_worker) {
    const outcome *result = in_shell(
        "OMP_PROC_BIND=true OMP_PLACES=threads $COLLUVIA sweep small.yaml --engines dem --seeds 2 --threads "
        "2 "
        "--vary experiment.duration=1000 --set 'material.young=1 MPa' --set output.checkpoint_every=20ms "
        "--out bound >/dev/null & "
        "until [ $(ls bound/checkpoints/*.older.clv | wc -l) -eq 2 ] || ! kill -0 $!; do sleep 0.05; done; "
        "for process in $$ $! $(cat /proc/$!/task/*/children); do "
        "grep -h Cpus_allowed: /proc/$process/task/*/status; done | uniq -c | awk '{print ($1 >= 6)}'; "
        "kill $!; wait");
    assert_string_equal(clv_text_string(&result->out), "1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shell_or_a_script_in_an_allocation_is_not_a_rank),
        cmocka_unit_test(copies_of_one_run_are_refused),
        cmocka_unit_test(openmps_variables_bind_no_worker),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
