#include "study/crew.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/cores.h"
#include "base/memory.h"

enum { REPORT_NANOSECONDS = 100 * 1000 * 1000, ACTIVITY_SIZE = 128, ACTIVITIES_SHOWN = 2 };

typedef struct crew {
    clv_task *task;
    void *context;
    locale_t locale;
    pthread_mutex_t lock; /* over all below, and over each worker's activity and fraction */
    pthread_cond_t worker_left;
    size_t count, started, finished;
    int working;
    bool stopped;
    size_t first_cancelled; /* once it has stopped, the tasks before this one still run to their ends */
    clv_error *error;
} crew;

typedef struct worker {
    crew *team;
    pthread_t thread;
    size_t task;
    char activity[ACTIVITY_SIZE];
    double fraction;
} worker;

static bool note_progress(void *context, const char *activity, double fraction) {
    worker *self = context;
    pthread_mutex_lock(&self->team->lock);
    snprintf(self->activity, sizeof self->activity, "%s", activity);
    self->fraction = fraction;
    bool go_on = !self->team->stopped || self->task < self->team->first_cancelled;
    pthread_mutex_unlock(&self->team->lock);
    return go_on;
}

/* A task may fail to save itself once it is interrupted, and that must not pass for a clean stop. */
static void stop(crew *team, size_t first_cancelled, const clv_error *cause) {
    if (!team->stopped || first_cancelled < team->first_cancelled) {
        team->first_cancelled = first_cancelled;
    }
    if (!team->stopped || (team->error->status == CLV_INTERRUPTED && cause->status != CLV_INTERRUPTED)) {
        team->stopped = true;
        *team->error = *cause;
    }
}

static void *work(void *context) {
    worker *self = context;
    crew *team = self->team;
    uselocale(team->locale);
    pthread_mutex_lock(&team->lock);
    while (!team->stopped && team->started < team->count) {
        size_t index = self->task = team->started++;
        pthread_mutex_unlock(&team->lock);
        clv_error error;
        bool ok = team->task(team->context, index, &(clv_progress){note_progress, self}, &error);
        pthread_mutex_lock(&team->lock);
        team->finished++;
        self->fraction = 0;
        self->activity[0] = '\0';
        if (!ok) {
            stop(team, index, &error);
        }
    }
    team->working--;
    pthread_cond_signal(&team->worker_left);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* Called with the lock held, which it lets go of while the caller's function runs. */
static void report(crew *team, const worker *workers, int count, const clv_progress *progress) {
    char activities[ACTIVITIES_SHOWN * (ACTIVITY_SIZE + 2)] = "";
    double done = (double)team->finished;
    for (int i = 0, shown = 0; i < count; i++) {
        done += workers[i].fraction;
        if (workers[i].activity[0] && shown++ < ACTIVITIES_SHOWN) {
            size_t used = strlen(activities);
            snprintf(activities + used, sizeof activities - used, "%s%s", used ? "; " : "",
                     workers[i].activity);
        }
    }
    pthread_mutex_unlock(&team->lock);
    clv_error error;
    bool go_on = clv_report_progress(progress, activities, done / (double)team->count, &error);
    pthread_mutex_lock(&team->lock);
    if (!go_on) {
        stop(team, 0, &error);
    }
}

static void watch(crew *team, const worker *workers, int count, const clv_progress *progress) {
    while (team->working > 0) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_nsec += REPORT_NANOSECONDS;
        deadline.tv_sec += deadline.tv_nsec / 1000000000;
        deadline.tv_nsec %= 1000000000;
        if (pthread_cond_timedwait(&team->worker_left, &team->lock, &deadline) != 0) {
            report(team, workers, count, progress);
        }
    }
}

bool clv_run_side_by_side(clv_task *task, void *context, size_t count, int workers,
                          const clv_progress *progress, clv_error *error) {
    crew team = {task,
                 context,
                 uselocale((locale_t)0),
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .count = count,
                 .error = error};
    worker *hired = clv_allocate((size_t)workers, sizeof *hired, error);
    if (!hired) {
        return false;
    }
    pthread_mutex_lock(&team.lock);
    while (team.working < workers) {
        hired[team.working].team = &team;
        if (!clv_start_thread(&hired[team.working].thread, work, &hired[team.working])) {
            break;
        }
        team.working++;
    }
    int hired_count = team.working;
    watch(&team, hired, hired_count, progress);
    pthread_mutex_unlock(&team.lock);
    for (int i = 0; i < hired_count; i++) {
        pthread_join(hired[i].thread, NULL);
    }
    free(hired);
    return hired_count > 0
               ? !team.stopped
               : clv_fail_for(CLV_CAUSE_NO_MEMORY, error, "out of memory: no thread could be started");
}
