/* Rank 0 runs the command. The library calls work_on_rank from one thread for each rank, and that thread
 * sends a job to a free rank and waits for its end. Every rank, the first too, does its job in a child
 * process (worker.c), so that a run that crashes does not end the MPI job. One lock serialises the calls to
 * MPI.
 *
 * Only jobs, progress and outcomes travel by MPI. Results go through the output folder, which all ranks
 * share. Every wait sleeps between probes, since MPI's own would spin on the core that the rank's run needs.
 */
#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>

#include "launch.h"
#include "worker.h"

#ifndef CLV_HAVE_MPI

clv_status ranks_join(const char *command_name, ranks **team, bool *leads) {
    *team = NULL;
    *leads = true;
    launch found = find_launch();
    return found.count <= 1
               ? CLV_OK
               : refuse_launch(found, command_name,
                               "this build has no MPI; install it (libopenmpi-dev) and build again");
}

void ranks_delegate(ranks *team, clv_options *options) {
    clv_options_delegate(options, work_in_process, 0, team);
}

void ranks_leave(ranks *team) {
    (void)team;
}

#else

#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "signals.h"

enum { TAG_FOLDER, TAG_JOB, TAG_STOP, TAG_QUIT, TAG_NEWS };
enum { PAUSE_MICROSECONDS = 5000, UNDER_WAY = -1, MESSAGE_SIZE = 2048 };

struct ranks {
    int rank, count;
    pthread_mutex_t lock; /* over MPI, and over `busy` */
    bool busy[];
};

typedef struct news {
    int status; /* or UNDER_WAY */
    double fraction;
    char message[MESSAGE_SIZE];
} news;

static void send_to(ranks *team, int rank, int tag, const void *bytes, size_t size) {
    pthread_mutex_lock(&team->lock);
    MPI_Send(bytes, (int)size, MPI_BYTE, rank, tag, MPI_COMM_WORLD);
    pthread_mutex_unlock(&team->lock);
}

/* The next message from that rank, if one has come. The caller frees it. */
static void *receive_from(ranks *team, int rank, int *tag) {
    int has_come = 0, size = 0;
    MPI_Status envelope;
    void *bytes = NULL;
    pthread_mutex_lock(&team->lock);
    MPI_Iprobe(rank, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &envelope);
    if (has_come) {
        MPI_Get_count(&envelope, MPI_BYTE, &size);
        bytes = calloc((size_t)size + sizeof(news), 1);
    }
    if (bytes) {
        MPI_Recv(bytes, size, MPI_BYTE, rank, envelope.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        *tag = envelope.MPI_TAG;
    }
    pthread_mutex_unlock(&team->lock);
    return bytes;
}

static void send_news(ranks *team, const news *told) {
    send_to(team, 0, TAG_NEWS, told, offsetof(news, message) + strlen(told->message) + 1);
}

static int tell_leader(void *context, const char *activity, double fraction) {
    (void)activity;
    send_news(context, &(news){.status = UNDER_WAY, .fraction = fraction});
    int tag = TAG_NEWS;
    free(receive_from(context, 0, &tag));
    return tag != TAG_STOP;
}

/* A stop that comes after its job has ended is passed over. */
static void serve(ranks *team) {
    char folder[PATH_MAX] = "";
    for (int tag = TAG_STOP; tag != TAG_QUIT;) {
        char *text = receive_from(team, 0, &tag);
        if (!text) {
            usleep(PAUSE_MICROSECONDS);
        } else if (tag == TAG_FOLDER) {
            snprintf(folder, sizeof folder, "%s", text);
        } else if (tag == TAG_JOB) {
            news end = {0};
            end.status =
                (int)work_in_process(NULL, folder, text, tell_leader, team, end.message, MESSAGE_SIZE);
            send_news(team, &end);
        }
        free(text);
    }
}

static int take_free_rank(ranks *team) {
    pthread_mutex_lock(&team->lock);
    int rank = team->count - 1;
    while (rank > 0 && team->busy[rank]) {
        rank--;
    }
    team->busy[rank] = true;
    pthread_mutex_unlock(&team->lock);
    return rank;
}

static news await(ranks *team, int rank, clv_progress_function *progress, void *progress_context) {
    news last = {.status = UNDER_WAY};
    for (bool stopped = false; last.status == UNDER_WAY;) {
        news *told = receive_from(team, rank, &(int){0});
        if (told) {
            last = *told;
        } else {
            usleep(PAUSE_MICROSECONDS);
        }
        free(told);
        if (!progress(progress_context, "running", last.fraction) && !stopped) {
            send_to(team, rank, TAG_STOP, NULL, 0);
            stopped = true;
        }
    }
    return last;
}

static clv_status work_on_rank(void *context, const char *folder, const char *job,
                               clv_progress_function *progress, void *progress_context, char *message,
                               size_t message_size) {
    ranks *team = context;
    int rank = take_free_rank(team);
    clv_status status = CLV_OK;
    if (rank == 0) {
        status = work_in_process(NULL, folder, job, progress, progress_context, message, message_size);
    } else {
        char absolute[PATH_MAX];
        folder = realpath(folder, absolute) ? absolute : folder;
        send_to(team, rank, TAG_FOLDER, folder, strlen(folder));
        send_to(team, rank, TAG_JOB, job, strlen(job));
        news end = await(team, rank, progress, progress_context);
        snprintf(message, message_size, "%s", end.message);
        status = (clv_status)end.status;
    }
    pthread_mutex_lock(&team->lock);
    team->busy[rank] = false;
    pthread_mutex_unlock(&team->lock);
    return status;
}

static const char *start_mpi(int *rank, int *count) {
    int support = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
    if (*count == 1) {
        return "the ranks were started without finding each other; use the mpirun of the MPI that Colluvia "
               "was "
               "built with, or srun --mpi=pmix";
    }
    return support < MPI_THREAD_SERIALIZED ? "this MPI cannot be called from several threads in turn" : NULL;
}

clv_status ranks_join(const char *command_name, ranks **team, bool *leads) {
    (void)command_name;
    *team = NULL;
    *leads = true;
    if (find_launch().count <= 1) {
        return CLV_OK;
    }
    catch_signals(); /* MPI can take long to start */
    int rank = 0, count = 1;
    const char *fault = start_mpi(&rank, &count);
    *team = fault ? NULL : calloc(1, sizeof **team + (size_t)count * sizeof(bool));
    if (!*team) {
        fprintf(stderr, "colluvia: %s\n", fault ? fault : "out of memory");
        MPI_Abort(MPI_COMM_WORLD, CLV_FAILED);
        return CLV_FAILED;
    }
    **team = (ranks){rank, count, PTHREAD_MUTEX_INITIALIZER};
    *leads = rank == 0;
    if (!*leads) {
        serve(*team);
    }
    return CLV_OK;
}

void ranks_delegate(ranks *team, clv_options *options) {
    clv_options_delegate(options, team ? work_on_rank : work_in_process, team ? team->count : 0, team);
}

void ranks_leave(ranks *team) {
    for (int rank = 1; team && team->rank == 0 && rank < team->count; rank++) {
        send_to(team, rank, TAG_QUIT, NULL, 0);
    }
    if (team) {
        MPI_Finalize();
    }
    free(team);
}

#endif
