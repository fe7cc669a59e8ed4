/* Hands a batch's cases to its workers as they come free, and gathers what they leave in the store. */
#include "study/batch.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/draft.h"
#include "base/machine.h"
#include "base/memory.h"
#include "study/crew.h"
#include "study/ticket.h"

/* NFS keeps what it knows of a folder for 60 s at most, by default. */
enum { HIDDEN_SECONDS_MAX = 90, POLL_NANOSECONDS = 250 * 1000 * 1000 };

typedef struct round {
    clv_batch *batch;
    clv_batch_case **missing; /* one of each name */
    size_t count;
    int workers;
    _Atomic size_t ended;
    const clv_progress *progress;
    double begun_s;
} round_of_cases;

static bool fetch(const clv_batch *batch, clv_batch_case *which, clv_notes *warnings, clv_error *error) {
    bool done = false;
    bool ok = clv_shelf_get(&(clv_shelf){.store = batch->store, .name = which->name}, &which->result, NULL,
                            &done, warnings, error);
    which->outcome = done ? CLV_CASE_DONE : which->outcome;
    return ok;
}

/* A worker on another node has said that it is done, but a shared file system may hide its file for a while.
 */
static bool await_result(const round_of_cases *now, clv_batch_case *which, double until_s, clv_error *error) {
    clv_batch *batch = now->batch;
    bool ok = true;
    while (ok && which->outcome == CLV_CASE_WAITS && clv_wall_seconds() < until_s) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        clv_refresh_folder(batch->store->folder.string);
        ok = clv_report_progress(now->progress, "waiting for the workers' files", 1, error) &&
             fetch(batch, which, &batch->warnings, error);
    }
    return ok && (which->outcome != CLV_CASE_WAITS ||
                  clv_fail(error, "the result of %s did not arrive in %s, which every worker must share",
                           which->name, batch->store->folder.string));
}

static bool shares_preparation(const clv_batch *batch, const clv_batch_case *which) {
    for (size_t i = 0; which->preparation != 0 && i < batch->case_count; i++) {
        const clv_batch_case *other = &batch->cases[i];
        if (other->preparation == which->preparation && strcmp(other->name, which->name) != 0) {
            return true;
        }
    }
    return false;
}

static bool record_failure(clv_batch_case *which, const char *cause, clv_error *error) {
    which->failure = clv_duplicate_string(cause, error);
    which->outcome = which->failure ? CLV_CASE_FAILED : which->outcome;
    return which->failure != NULL;
}

static bool hand_out(void *context, size_t index, const clv_progress *progress, clv_error *error) {
    round_of_cases *now = context;
    const clv_batch *batch = now->batch;
    clv_batch_case *which = now->missing[index];
    clv_ticket ticket = {.engine = which->engine,
                         .seed = which->seed,
                         .threads = batch->workers > 0 ? batch->threads : batch->threads / now->workers,
                         .cores_shared = now->workers > 1,
                         .shares_preparation = shares_preparation(batch, which)};
    snprintf(ticket.name, sizeof ticket.name, "%s", which->name);
    clv_text text = {0};
    clv_write_ticket(&ticket, batch->points, which->point, &text);
    bool ok = clv_text_check(&text, error) &&
              (batch->hand_out(batch->context, text.bytes, progress, error) ||
               (error->status == CLV_BAD_INPUT && record_failure(which, error->message, error)));
    clv_text_free(&text);
    now->ended += ok;
    return ok;
}

static void write_time_left(double seconds, char *text, size_t size) {
    if (seconds < 90) {
        snprintf(text, size, ", about %.0f s left", 5 * ceil(seconds / 5));
    } else if (seconds < 90 * 60) {
        snprintf(text, size, ", about %.0f min left", seconds / 60);
    } else {
        snprintf(text, size, ", about %.1f h left", seconds / 3600);
    }
}

static bool report(void *context, const char *activity, double fraction) {
    const round_of_cases *now = context;
    (void)activity;
    char left[48] = "", line[128];
    double elapsed_s = clv_wall_seconds() - now->begun_s;
    if (fraction > 0.01 && elapsed_s > 1) {
        write_time_left(elapsed_s * (1 - fraction) / fraction, left, sizeof left);
    }
    size_t total = now->batch->case_count, before = total - now->count;
    snprintf(line, sizeof line, "%zu of %zu runs%s", before + now->ended, total, left);
    return clv_report_progress(now->progress, line,
                               ((double)before + fraction * (double)now->count) / (double)total,
                               &(clv_error){0});
}

static const clv_batch_case *twin_among(const round_of_cases *now, const clv_batch_case *which) {
    for (size_t i = 0; i < now->count; i++) {
        if (now->missing[i]->seed == which->seed && strcmp(now->missing[i]->name, which->name) == 0) {
            return now->missing[i];
        }
    }
    return NULL;
}

static bool find_missing(round_of_cases *now, clv_error *error) {
    clv_batch *batch = now->batch;
    now->missing = clv_allocate(batch->case_count, sizeof(clv_batch_case *), error);
    bool ok = now->missing != NULL;
    for (size_t i = 0; ok && i < batch->case_count; i++) {
        clv_batch_case *which = &batch->cases[i];
        if (which->outcome == CLV_CASE_WAITS) {
            ok = fetch(batch, which, &batch->warnings, error);
            batch->found_count += which->outcome == CLV_CASE_DONE;
        }
        if (which->outcome == CLV_CASE_WAITS && !twin_among(now, which)) {
            now->missing[now->count++] = which;
        }
    }
    return ok;
}

static bool gather(const round_of_cases *now, bool finished, clv_error *error) {
    clv_batch *batch = now->batch;
    clv_refresh_folder(batch->store->folder.string);
    double until_s = clv_wall_seconds() + HIDDEN_SECONDS_MAX;
    bool ok = true;
    for (clv_batch_case *which = batch->cases; ok && which < batch->cases + batch->case_count; which++) {
        const clv_batch_case *ran = which->outcome == CLV_CASE_WAITS ? twin_among(now, which) : NULL;
        if (ran) {
            ok = ran->failure ? record_failure(which, ran->failure, error)
                              : fetch(batch, which, &batch->warnings, error);
        }
        ok = ok && (!finished || await_result(now, which, until_s, error));
        if (which->outcome == CLV_CASE_DONE && ran && shares_preparation(batch, which)) {
            clv_notes_add(&batch->notes,
                          "Runs that differ only after release share one prepared specimen. That "
                          "changes no bit, and each total time includes the preparation.");
        }
    }
    return ok;
}

bool clv_batch_run(clv_batch *batch, const clv_progress *progress, clv_error *error) {
    round_of_cases now = {.batch = batch, .progress = progress, .begun_s = clv_wall_seconds()};
    bool ok = find_missing(&now, error);
    size_t workers = (size_t)(batch->workers > 0 ? batch->workers : batch->threads);
    now.workers = (int)(now.count < workers ? now.count : workers);
    if (ok && now.count > 0) {
        ok = clv_run_side_by_side(hand_out, &now, now.count, now.workers, &(clv_progress){report, &now},
                                  error);
        ok = gather(&now, ok, ok ? error : &(clv_error){0}) && ok;
    }
    free(now.missing);
    return ok;
}
