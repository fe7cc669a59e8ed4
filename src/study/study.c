/* Runs a planned study, wave by wave. */
#include "study/study.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "run/run_case.h"
#include "study/crew.h"
#include "study/notes.h"
#include "study/summary.h"

/* Above this, threads inside a run pay well, and runs side by side would only multiply the memory. */
enum { SIDE_BY_SIDE_GRAINS_MAX = 100000 };

/* Up to this, a step is too short for a second thread to gain much, so even the engines of one seed go side
 * by side. Each keeps an equal share of the threads to its end, so that their times can be compared. */
enum { ONE_SEED_SIDE_BY_SIDE_GRAINS_MAX = 2000 };

typedef struct wave {
    clv_study *study;
    size_t *jobs;
    size_t count;
    int workers;
    const clv_progress *progress;
    double from, to; /* its part of the study's progress */
} wave;

typedef struct named_progress {
    const clv_progress *progress;
    char name[128];
} named_progress;

static bool report_job(void *context, const char *activity, double fraction) {
    const named_progress *job = context;
    char line[sizeof job->name + 32];
    snprintf(line, sizeof line, "%s: %s", job->name, activity);
    return job->progress->report(job->progress->context, line, fraction);
}

static bool report_wave(void *context, const char *activity, double fraction) {
    const wave *runs = context;
    clv_error cancelled;
    return clv_report_progress(runs->progress, activity, runs->from + fraction * (runs->to - runs->from),
                               &cancelled);
}

/* The mean of a field over the particle runs of this seed; NaN where there are none. */
static double particle_mean(const clv_study *study, uint64_t seed, clv_field field) {
    clv_sample sample = {0};
    for (const clv_study_job *job = study->jobs; job < study->jobs + study->job_count; job++) {
        if (job->run.shapes && job->run.seed == seed && job->run.refinement == CLV_AS_ASKED) {
            clv_sample_add(&sample, job->result.fields[field]);
        }
    }
    return clv_sample_mean(&sample);
}

static bool follow_particles(const clv_study *study, clv_case *run, clv_error *error) {
    run->bulk_height = fmax(0, particle_mean(study, run->seed, CLV_FIELD_INITIAL_HEIGHT));
    if (isnan(run->input_angle_deg)) {
        run->input_angle_deg = particle_mean(study, run->seed, CLV_FIELD_ANGLE);
    }
    return run->input_angle_deg > 0 ||
           clv_fail(error, "the particle engines left no flank for ca.angle: fit; give ca.angle in degrees");
}

clv_label clv_run_folder(const clv_case *run) {
    clv_run_kind kind = clv_case_kind(run);
    clv_label folder;
    snprintf(folder.string, sizeof folder.string, "runs/%.60s-seed-%llu", clv_run_label(&kind).string,
             (unsigned long long)run->seed);
    char *end = folder.string;
    for (const char *next = folder.string; *next; next++) {
        if (*next != ',') {
            *end++ = (char)(*next == ' ' ? '-' : *next);
        }
    }
    *end = '\0';
    return folder;
}

/* A run whose result cannot be stored is still done, and may yet be shown. */
static bool fetch_or_run(const wave *runs, clv_study_job *job, const clv_progress *progress,
                         clv_error *error) {
    clv_settled *settled = job->donates ? &job->settled : NULL;
    job->result = clv_blank_result(&job->run);
    clv_label folder = clv_run_folder(&job->run);
    clv_shelf shelf = {.store = runs->study->options.store, .name = clv_base_name(folder.string)};
    clv_notes damage = {0};
    bool ok = !shelf.store || clv_shelf_get(&shelf, &job->result, settled, &job->done, &damage, error);
    if (ok && !job->done) {
        job->done = shelf.store ? clv_shelf_run(&shelf, &job->run, progress, &job->result, settled, error)
                                : clv_run_case(&job->run, progress, &job->result, settled, error);
        job->result.cores_shared = runs->workers > 1;
        clv_copy_notes(&damage, &job->result.warnings);
        ok = job->done && (!shelf.store || clv_shelf_put(&shelf, &job->result, settled, error));
    }
    clv_notes_free(&damage);
    snprintf(job->result.dir, sizeof job->result.dir, "%s", folder.string);
    return ok;
}

static bool run_job(void *context, size_t index, const clv_progress *progress, clv_error *error) {
    const wave *runs = context;
    clv_study_job *job = &runs->study->jobs[runs->jobs[index]];
    clv_run_kind kind = clv_case_kind(&job->run);
    named_progress named = {.progress = progress};
    snprintf(named.name, sizeof named.name, "%s, seed %llu", clv_run_label(&kind).string,
             (unsigned long long)job->run.seed);

    job->run.threads = runs->study->options.threads / runs->workers;
    job->run.settled = job->donor ? &job->donor->settled : NULL;
    bool ok = (job->wave != CLV_WAVE_BULK || follow_particles(runs->study, &job->run, error)) &&
              fetch_or_run(runs, job, &(clv_progress){report_job, &named}, error);
    double pour_s = job->donor ? job->donor->result.fields[CLV_FIELD_PREPARE] : 0;
    job->result.fields[CLV_FIELD_PREPARE] += pour_s;
    job->result.fields[CLV_FIELD_TOTAL] += pour_s;
    return ok || clv_fail_at(error, "%s: ", named.name);
}

static int count_workers(const clv_study *study, size_t job_count) {
    size_t most = study->options.seeds == 1 ? ONE_SEED_SIDE_BY_SIDE_GRAINS_MAX : SIDE_BY_SIDE_GRAINS_MAX;
    if (study->model->grain_count > most) {
        return 1;
    }
    return job_count < (size_t)study->options.threads ? (int)job_count : study->options.threads;
}

static double job_weight(const clv_study_job *job) {
    return job->wave == CLV_WAVE_BULK ? 0.1 : 1;
}

static bool run_waves(clv_study *study, const clv_progress *progress, clv_error *error) {
    wave runs = {study, clv_allocate(study->job_count, sizeof(size_t), error), .progress = progress};
    double total_weight = 0;
    for (size_t i = 0; i < study->job_count; i++) {
        total_weight += job_weight(&study->jobs[i]);
    }
    bool ok = runs.jobs != NULL;
    for (clv_wave now = 0; ok && now < CLV_WAVE_COUNT; now++) {
        runs.count = 0;
        runs.from = runs.to;
        for (size_t i = 0; i < study->job_count; i++) {
            if (study->jobs[i].wave == now) {
                runs.jobs[runs.count++] = i;
                runs.to += job_weight(&study->jobs[i]) / total_weight;
            }
        }
        runs.workers = count_workers(study, runs.count);
        ok = runs.count == 0 || clv_run_side_by_side(run_job, &runs, runs.count, runs.workers,
                                                     &(clv_progress){report_wave, &runs}, error);
    }
    free(runs.jobs);
    return ok;
}

static bool collect(clv_study *study, clv_comparison *comparison, clv_error *error) {
    comparison->runs = clv_allocate(study->job_count, sizeof(clv_run_result), error);
    if (!comparison->runs) {
        return false;
    }
    for (clv_study_job *job = study->jobs; job < study->jobs + study->job_count; job++) {
        if (job->done) {
            comparison->runs[comparison->run_count++] = job->result;
            job->result = (clv_run_result){0};
        }
    }
    clv_note_runs(comparison);
    return clv_summarise(comparison, error);
}

bool clv_study_run(clv_study *study, const clv_progress *progress, clv_comparison *comparison,
                   clv_error *error) {
    bool finished = run_waves(study, progress, error);
    return collect(study, comparison, error) && finished;
}
