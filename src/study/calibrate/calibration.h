/* A calibration: the search of study/search.h, with runs for its trials. */
#pragma once

#include "io/json.h"
#include "study/calibrate/search.h"
#include "study/sweep/run_set.h"

typedef struct clv_calibration {
    const char *key;
    char field[CLV_NAME_SIZE];
    clv_engine_id engine;
    clv_goal goal;

    clv_points points; /* the values tried, ascending */
    clv_run_set set;   /* on those points */
    const clv_progress *progress;
    bool (*before_runs)(void *context, clv_error *error);
    void *context;
    clv_search_result result;
} clv_calibration;

/* What the user typed. Each but the first two may be NULL. */
typedef struct clv_calibration_options {
    const char *key, *target, *range, *tolerance;
} clv_calibration_options;

/* Sets the key, the field and those parts of the goal. */
bool clv_read_calibration_options(const clv_calibration_options *given, const clv_settings *settings,
                                  clv_calibration *calibration, clv_error *error);

bool clv_calibration_run(clv_calibration *calibration, clv_error *error);

static inline bool clv_has_calibrated(const clv_search_result *result) {
    return result->kind == CLV_FOUND || result->kind == CLV_FOUND_WIDE;
}

/* The result in sentences, and as the part "calibration" of results.json. `scenario` is its file, or NULL.
 */
void clv_describe_calibration(const clv_calibration *calibration, clv_text *text);
json_t *clv_calibration_json(const clv_calibration *calibration, const char *scenario);
