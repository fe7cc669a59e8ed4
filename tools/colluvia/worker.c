/* The parent starts this same program again with a job, and does not fork, since it has threads. The child
 * writes lines to a pipe: its progress, and on failure its message. Its exit status is its clv_status. To
 * stop it, the parent sends SIGTERM, and the child saves a checkpoint first.
 *
 * A child that dies without a word gives CLV_BAD_INPUT, which fails that run alone and lets the sweep go on.
 */
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "signals.h"

#define PROGRESS_MARK "progress "
enum { POLL_MILLISECONDS = 100 };
static const double PROGRESS_SECONDS = 0.25;

static int tell_parent(void *context, const char *activity, double fraction) {
    double *told_at = context;
    (void)activity;
    if (seconds_now() - *told_at >= PROGRESS_SECONDS) {
        *told_at = seconds_now();
        printf(PROGRESS_MARK "%.4f\n", fraction);
        fflush(stdout);
    }
    return !was_interrupted();
}

/* It dies with its parent, whose lock on the folder is then free. One that has missed that dies of its pipe.
 */
clv_status be_worker(const char *folder, const char *job) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGPIPE, SIG_DFL);
    catch_signals();
    double told_at = -PROGRESS_SECONDS;
    tell_parent(&told_at, "", 0);
    clv_options *options = NULL;
    clv_status status = clv_options_create(&options);
    if (status == CLV_OK) {
        clv_options_listen(options, tell_parent, NULL, &told_at);
        status = clv_run_job(folder, job, options);
    }
    clv_options_destroy(options);
    if (status != CLV_OK) {
        printf("%s\n", clv_last_error());
    }
    return status;
}

typedef struct child {
    pid_t id;
    int pipe;
    double fraction;
    char line[4096];
    size_t line_length;
    char *message;
    size_t message_size;
} child;

/* Returns an errno. */
static int spawn(const char *folder, const char *job, child *made) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        char *const arguments[] = {"colluvia", WORKER_COMMAND, (char *)folder, (char *)job, NULL};
        failure = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        failure =
            failure ? failure : posix_spawn(&made->id, "/proc/self/exe", &actions, NULL, arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    made->pipe = ends[0];
    if (failure) {
        close(ends[0]);
    }
    return failure;
}

static void take_line(child *running) {
    running->line[running->line_length] = '\0';
    running->line_length = 0;
    size_t used = strlen(running->message);
    if (strncmp(running->line, PROGRESS_MARK, strlen(PROGRESS_MARK)) == 0) {
        running->fraction = strtod(running->line + strlen(PROGRESS_MARK), NULL);
    } else {
        snprintf(running->message + used, running->message_size - used, "%s%s", used > 0 ? "\n" : "",
                 running->line);
    }
}

/* False once the pipe is closed. */
static bool listen_to(child *running) {
    if (poll(&(struct pollfd){.fd = running->pipe, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
        return true;
    }
    char bytes[512];
    ssize_t count = TEMP_FAILURE_RETRY(read(running->pipe, bytes, sizeof bytes));
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            take_line(running);
        } else if (running->line_length + 1 < sizeof running->line) {
            running->line[running->line_length++] = bytes[i];
        }
    }
    return count > 0;
}

static clv_status outcome_of(const child *ended) {
    int how = 0;
    if (TEMP_FAILURE_RETRY(waitpid(ended->id, &how, 0)) < 0) {
        snprintf(ended->message, ended->message_size, "a worker was lost: %s", strerror(errno));
        return CLV_FAILED;
    }
    int status = WIFEXITED(how) ? WEXITSTATUS(how) : -1, killer = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
    if (status == CLV_OK || (status > 0 && ended->message[0])) {
        return status == CLV_OK || status == CLV_BAD_INPUT || status == CLV_INTERRUPTED ? (clv_status)status
                                                                                        : CLV_FAILED;
    }
    if (asks_to_stop(killer)) { /* it came before the worker could catch it */
        snprintf(ended->message, ended->message_size, "interrupted");
        return CLV_INTERRUPTED;
    }
    if (killer) {
        snprintf(ended->message, ended->message_size, "its process was ended by signal %d (%s)%s", killer,
                 strsignal(killer), killer == SIGKILL ? ", as it is when memory runs out" : "");
    } else {
        snprintf(ended->message, ended->message_size, "its process ended with status %d", status);
    }
    return CLV_BAD_INPUT;
}

clv_status work_in_process(void *context, const char *folder, const char *job,
                           clv_progress_function *progress, void *progress_context, char *message,
                           size_t message_size) {
    (void)context;
    child running = {.message = message, .message_size = message_size};
    message[0] = '\0';
    (void)signal(SIGCHLD, SIG_DFL);
    int failure = spawn(folder, job, &running);
    if (failure) {
        snprintf(message, message_size, "a worker cannot be started: %s", strerror(failure));
        return CLV_FAILED;
    }
    for (bool stopped = false; listen_to(&running);) {
        if ((!progress(progress_context, "running", running.fraction) || was_interrupted()) && !stopped) {
            stopped = kill(running.id, SIGTERM) == 0;
        }
    }
    close(running.pipe);
    return outcome_of(&running);
}
