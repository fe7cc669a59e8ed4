#include "base/each.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/thread_pool.h"

typedef struct task_run {
    const clv_tasks *tasks;
    const clv_progress *progress;
    locale_t locale;
    atomic_size_t done;
    atomic_size_t end;    /* the tasks before a failed one go on */
    pthread_mutex_t lock; /* over changing `end` and `error` */
    clv_error *error;
} task_run;

static void stop_at(task_run *run, size_t index, const clv_error *cause) {
    pthread_mutex_lock(&run->lock);
    if (index < run->end) {
        run->end = index;
        *run->error = *cause;
    }
    pthread_mutex_unlock(&run->lock);
}

static void perform(void *context, size_t first, size_t end, int thread) {
    task_run *run = context;
    const clv_tasks *tasks = run->tasks;
    for (size_t i = first; i < end && i < run->end; i++) {
        clv_error cause;
        locale_t own =
            uselocale(run->locale); /* tasks write numbers, and a pool's threads have the program's */
        if (!tasks->perform(tasks->context, i, &cause)) {
            stop_at(run, i, &cause);
        }
        uselocale(own);
        double fraction = (double)++run->done / (double)tasks->count;
        if (thread == 0 && !clv_report_progress(run->progress, tasks->activity, fraction, &cause)) {
            stop_at(run, 0, &cause);
        }
    }
}

bool clv_perform_each(const clv_tasks *tasks, int threads, const clv_progress *progress, clv_error *error) {
    if (!clv_report_progress(progress, tasks->activity, 0, error)) {
        return false;
    }
    task_run run = {tasks, progress, uselocale((locale_t)0), 0, tasks->count, PTHREAD_MUTEX_INITIALIZER,
                    error};
    clv_parallel_for(tasks->count, 1, threads, perform, &run);
    return run.end == tasks->count;
}
