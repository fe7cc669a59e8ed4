#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* `timeout` and job schedulers send one signal by two ways, which must not pass for a second. */
static const double ECHO_SECONDS = 0.5;

static _Atomic double interrupted_at = -1;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A second Ctrl-C stops at once. */
static void on_signal(int number) {
    if (interrupted_at < 0) {
        interrupted_at = seconds_now();
    } else if (number == SIGINT && seconds_now() - interrupted_at > ECHO_SECONDS) {
        (void)signal(SIGINT, SIG_DFL);
        (void)raise(SIGINT);
    }
}

/* Ctrl-C and a time limit; then a closed terminal, the warnings of schedulers, and a limit on CPU time. Those
 * of the second kind stay ignored where they are, as under `nohup`. */
static const struct {
    int number;
    bool may_be_ignored;
} stop_signals[] = {{SIGINT, false}, {SIGTERM, false}, {SIGHUP, true},
                    {SIGUSR1, true}, {SIGUSR2, true},  {SIGXCPU, true}};

bool asks_to_stop(int number) {
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        if (stop_signals[i].number == number) {
            return true;
        }
    }
    return false;
}

void catch_signals(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        struct sigaction inherited;
        sigaction(stop_signals[i].number, NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN || !stop_signals[i].may_be_ignored) {
            sigaction(stop_signals[i].number, &action, NULL);
        }
    }
    /* Past a limit on file size, a write should fail with a message. */
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool was_interrupted(void) {
    return interrupted_at >= 0;
}
