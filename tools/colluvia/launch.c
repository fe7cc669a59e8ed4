/* A launcher tells its processes their ranks through the environment, which all their descendants inherit. So
 * a command that is typed in the shell of `srun -n 4 --pty bash` has the variables of a rank, and would wait
 * for three others that never come. */
#include "launch.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A launcher ends all ranks once one has failed, so the first must have had time to say why. */
enum { SECONDS_FOR_THE_FIRST = 2 };

static long number_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : 0;
}

/* The words of a process's command line, each ended by a NUL. */
typedef struct command_line {
    char bytes[1 << 16];
    size_t size;
} command_line;

static void read_command_line(long process, command_line *line) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/cmdline", process);
    FILE *file = fopen(path, "re");
    line->size = file ? fread(line->bytes, 1, sizeof line->bytes - 1, file) : 0;
    line->bytes[line->size] = '\0';
    if (file) {
        (void)fclose(file);
    }
}

/* Whether the task is this command, perhaps behind a prefix such as `time` or `apptainer exec`. */
static bool ends_in_our_arguments(const command_line *task) {
    command_line own;
    read_command_line(getpid(), &own);
    size_t program = strlen(own.bytes), size = own.size - program;
    return size > 0 && task->size > size &&
           memcmp(task->bytes + task->size - size, own.bytes + program, size) == 0;
}

static bool has_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

static bool can_reach_other_ranks(void) {
    return getenv("PMIX_RANK") || getenv("PMI_FD") || getenv("PMI_PORT") || getenv("PMI_CONTROL_PORT");
}

/* In a step of Slurm, a command is a rank if srun was given it, or if a script runs it in a step with MPI. A
 * batch script has a step's variables only where it was submitted from one. */
static bool is_rank_of_step(void) {
    command_line task;
    read_command_line(number_in("SLURM_TASK_PID"), &task);
    bool is_batch_script = memmem(task.bytes, task.size, "/slurm_script", sizeof "/slurm_script") != NULL;
    return ends_in_our_arguments(&task) || (can_reach_other_ranks() && !has_terminal() && !is_batch_script);
}

launch find_launch(void) {
    if (getenv("OMPI_COMM_WORLD_SIZE")) {
        return (launch){number_in("OMPI_COMM_WORLD_SIZE"), number_in("OMPI_COMM_WORLD_RANK")};
    }
    if (getenv("SLURM_STEP_NUM_TASKS") && !is_rank_of_step()) {
        return (launch){1, 0};
    }
    return getenv("PMI_SIZE") ? (launch){number_in("PMI_SIZE"), number_in("PMI_RANK")}
                              : (launch){number_in("SLURM_STEP_NUM_TASKS"), number_in("SLURM_PROCID")};
}

clv_status refuse_launch(launch found, const char *command_name, const char *reason) {
    if (found.rank == 0) {
        fprintf(stderr, "colluvia: `%s` was started on %ld ranks by mpirun or srun, but %s\n", command_name,
                found.count, reason);
    } else {
        sleep(SECONDS_FOR_THE_FIRST);
    }
    return CLV_BAD_INPUT;
}
