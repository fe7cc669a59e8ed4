/* One engine at one point of a sweep, planned. */
#pragma once

#include "model/points.h"
#include "study/study.h"

typedef struct clv_single_run {
    clv_model *model;
    clv_study study;
    clv_comparison plan; /* its notes and warnings */
    clv_case spec;       /* whose seed may be changed */
    uint64_t identity;   /* of all but the seed */
} clv_single_run;

/* The model that every engine runs at the point, with its walls held. NULL on failure. */
clv_model *clv_model_at(const clv_settings *base, const clv_points *points, size_t point, clv_inputs *inputs,
                        clv_error *error);

/* Free it whatever the outcome. Where only the engine refuses, it still has its model. */
bool clv_single_run_plan(const clv_settings *base, const clv_points *points, size_t point, clv_inputs *inputs,
                         clv_engine_id engine, int threads, const clv_progress *progress,
                         clv_single_run *single, clv_error *error);
void clv_single_run_free(clv_single_run *single);

/* The key that sets the base of a column in these resolved settings, which a study of the count holds. */
static inline clv_key clv_key_of_base(const clv_settings *resolved) {
    return clv_setting(resolved, CLV_KEY_RADIUS)->known ? CLV_KEY_RADIUS : CLV_KEY_LENGTH;
}
