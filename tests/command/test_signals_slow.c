/* Each signal goes to every process of the command, as a scheduler or a closing terminal sends it. No
 * checkpoint is ever due, so any that is there was written on the signal. */
#include "support/support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/process.h"

#define RUN "run small.yaml --engine dem --threads 1 --json"
#define SWEEP "sweep small.yaml --engines dem --threads 2 --json --vary material.friction=0.3,0.6"

static json_t *unbroken_run, *unbroken_sweep;

static int run_unbroken(void **state) {
    (void)state;
    scratch_file("small.yaml", "grains: {source: sphere, size: 10 mm, count: 60}\n"
                               "material: {young: 1 MPa, rolling_friction: 0.3}\n"
                               "experiment: {radius: 25 mm, duration: 50}\n"
                               "output: {runs: none}\n");
    /* `sh await PROCESS COUNT` returns once it and its children have that many threads with some CPU time. */
    scratch_file("await", "until [ $(for process in $1 $(cat /proc/$1/task/*/children); do\n"
                          "    cat /proc/$process/task/*/stat\n"
                          "done | awk '$14 >= 10' | wc -l) -ge $2 ] || ! kill -0 $1; do sleep 0.02; done\n");
    unbroken_run = hashes_in(colluvia(RUN));
    unbroken_sweep = hashes_in(colluvia(SWEEP));
    return 0;
}

static int forget_hashes(void **state) {
    (void)state;
    json_decref(unbroken_run);
    json_decref(unbroken_sweep);
    return 0;
}

/* In a process group of its own, and with its runs under way. */
static pid_t start_runs(const char *line, int runs) {
    pid_t process = start_process(AS_WE_ARE, "rm -rf out; exec setsid %s --out out", line);
    pid_t watcher = start_process(AS_WE_ARE, "exec sh await %d %d 2>/dev/null", process, runs);
    assert_int_equal(await_process(watcher)->status, 0);
    return process;
}

static void assert_saves(pid_t process, int number, size_t runs) {
    assert_int_equal(kill(-process, number), 0);
    assert_int_equal(await_process(process)->status, 130);
    assert_int_equal(count_files("out/checkpoints/*.newest.clv"), runs);
}

TEST(a_sweep_saves_every_run_on_each_signal) {
    static const int numbers[] = {SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        assert_saves(start_runs("$COLLUVIA " SWEEP, 2), numbers[i], 2);
    }
    assert_hashes(colluvia("resume out --json"), unbroken_sweep);
}

TEST(a_run_whose_terminal_closes_saves_itself) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && unlockpt(terminal) == 0);
    clv_text line = {0};
    const char *name = ptsname(terminal);
    clv_text_printf(&line, "--ctty $COLLUVIA " RUN " <%s >%s 2>&1", name, name);
    pid_t process = start_runs(line.bytes, 1);
    clv_text_free(&line);
    close(terminal);
    assert_int_equal(await_process(process)->status, 130);
    assert_int_equal(count_files("out/checkpoints/*.newest.clv"), 1);
    assert_hashes(colluvia("resume out --json"), unbroken_run);
}

/* A write to a pipe that has lost its reader raises SIGPIPE. */
TEST(a_closed_pipe_loses_nothing) {
    pid_t process = start_runs("$COLLUVIA " RUN, 1);
    kill(process, SIGPIPE);
    assert_saves(process, SIGHUP, 1);
}

TEST(under_nohup_a_hangup_stops_nothing) {
    pid_t process = start_runs("nohup $COLLUVIA " SWEEP, 2);
    kill(-process, SIGHUP);
    assert_hashes(await_process(process), unbroken_sweep);
}

int main(void) {
    (void)signal(SIGHUP, SIG_DFL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_saves_every_run_on_each_signal),
        cmocka_unit_test(a_run_whose_terminal_closes_saves_itself),
        cmocka_unit_test(a_closed_pipe_loses_nothing),
        cmocka_unit_test(under_nohup_a_hangup_stops_nothing),
    };
    return cmocka_run_group_tests(tests, run_unbroken, forget_hashes);
}
