/* One validation case at work in one engine: where it records its checks and draws its points.
 *
 * A case reads as a laboratory procedure, with no error handling between its steps. The first failure is kept
 * in the trial. From then on nothing is run or recorded, and the trial ends in a miss that gives the cause.
 */
#pragma once

#include "base/progress.h"
#include "engines/registry.h"
#include "verify/findings.h"

typedef struct clv_trial {
    const char *case_name;
    clv_engine_id engine;
    const clv_engine_type *type;
    bool engines[CLV_ENGINE_COUNT]; /* for a case that runs them together, and sets `engine` as it records */
    int threads;
    const clv_progress *progress;
    clv_findings *findings;
    clv_error error; /* its status is CLV_OK until something fails */
} clv_trial;

static inline bool clv_trial_ok(const clv_trial *trial) {
    return trial->error.status == CLV_OK;
}

void clv_trial_check(clv_trial *trial, clv_reading reading, const char *name_format, ...) CLV_PRINTF(3);
void clv_trial_not_applicable(clv_trial *trial, const char *name, const char *reason);

/* Turns a failure into a missed check and a note. False if there is no memory for that. */
bool clv_trial_record_failure(clv_trial *trial, clv_error *error);

/* Markers in the engine's name and colour. */
clv_pen clv_trial_pen(const clv_trial *trial);

/* The same for one of several series of an engine, which `index` tells apart by colour. */
clv_pen clv_trial_variant_pen(const clv_trial *trial, const char *variant, size_t index);

/* The figure is made, with its theory, when it gets its first point. */
void clv_trial_plot(clv_trial *trial, const clv_figure_kind *kind, clv_pen pen, double x, double y);
