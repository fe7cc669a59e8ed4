/* The colluvia command. It uses the public interface alone. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "launch.h"
#include "ranks.h"
#include "terminal.h"
#include "worker.h"

static void print_help(FILE *stream) {
    fputs("usage: colluvia COMMAND [ARGUMENTS]\n\n", stream);
    for (const command *const *next = commands; *next; next++) {
        fprintf(stream, "  %-11s%s\n", (*next)->name, (*next)->summary);
    }
    fputs("\n`colluvia COMMAND --help` lists a command's flags.\n"
          "`colluvia compare` alone runs the collapse of He et al. on built-in synthetic grains.\n",
          stream);
}

static void print_version(void) {
    printf("colluvia %s\n", clv_version());
}

static clv_status perform(const command *which, const invocation *call) {
    terminal screen;
    terminal_attach(&screen, call->quiet, call->options);
    clv_results *results = NULL;
    clv_status status = which->run(call, &results);
    terminal_detach(&screen);
    fputs(clv_results_text(results, call->format), stdout);
    clv_results_destroy(results);
    if (status != CLV_OK) {
        fflush(stdout);
        fprintf(stderr, "colluvia: %s\n", clv_last_error());
    }
    return status;
}

/* Under MPI only the first rank speaks, and the others do its runs. */
static clv_status perform_with_workers(const command *which, const invocation *call) {
    ranks *team = NULL;
    bool leads = true;
    clv_status status = ranks_join(which->name, &team, &leads);
    if (status == CLV_OK && leads) {
        ranks_delegate(team, call->options);
        status = perform(which, call);
        fflush(stdout);
    }
    ranks_leave(team);
    return status;
}

/* On several ranks it would run copies, which could pass for replicates. */
static clv_status perform_alone(const command *which, const invocation *call) {
    launch found = find_launch();
    return found.count <= 1
               ? perform(which, call)
               : refuse_launch(
                     found, which->name,
                     "it cannot be shared among them, and each would do the same work. Start it on one, "
                     "with --threads for more cores; `sweep` and `calibrate` share their runs among ranks");
}

static clv_status start(const command *which, int count, char **arguments) {
    invocation call;
    clv_status status = read_invocation(which, count, arguments, &call);
    if (status == CLV_OK && call.wants_help) {
        print_command_help(which);
    } else if (status == CLV_OK && call.wants_version) {
        print_version();
    } else if (status == CLV_OK) {
        status = which->hands_out ? perform_with_workers(which, &call) : perform_alone(which, &call);
    }
    free_invocation(&call);
    return status;
}

static clv_status dispatch(int count, char **arguments) {
    const char *name = arguments[0];
    for (const command *const *next = commands; *next; next++) {
        if (strcmp((*next)->name, name) == 0) {
            return start(*next, count, arguments);
        }
    }
    if (strcmp(name, WORKER_COMMAND) == 0 && count == 3) {
        return be_worker(arguments[1], arguments[2]);
    }
    if (strcmp(name, "--version") == 0) {
        print_version();
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
    } else {
        fprintf(stderr, "colluvia: unknown command '%s'\n\n", name);
        print_help(stderr);
        return CLV_BAD_INPUT;
    }
    return CLV_OK;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_help(stderr);
        return CLV_BAD_INPUT;
    }
    clv_status status = dispatch(count - 1, arguments + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "colluvia: standard output cannot be written: %s\n", strerror(errno));
        return status == CLV_INTERRUPTED ? CLV_INTERRUPTED : CLV_FAILED;
    }
    return (int)status;
}
