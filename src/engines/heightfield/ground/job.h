/* A piece of work, done in slices: each at most half a cell of its path, or one drop. */
#pragma once

#include "engines/heightfield/ground/tools.h"

/* What outlasts a job. Volumes are in quanta. */
typedef struct clv_equipment {
    int64_t bucket;
    clv_strip blade;
    double poured, dug;
    uint64_t drops; /* so far, which counts the random draws */
} clv_equipment;

/* Lengths are in cell widths. Start it as {0}. */
typedef struct clv_job {
    uint32_t tool, pace;
    clv_vec3 *path;
    size_t points;
    double length, width;
    int64_t amount; /* to be poured or dumped in all, or in one drop; or what the bucket holds when full */
    int64_t level;
    size_t slices, slices_done, steps, steps_done, unrecorded;
} clv_job;

/* A refusal changes nothing. */
bool clv_plan_job(const clv_ground *ground, const clv_equipment *equipment, const clv_earthwork *work,
                  clv_job *job, clv_error *error);
void clv_do_slice(clv_ground *ground, clv_equipment *equipment, clv_job *job, uint64_t seed);
bool clv_archive_job(clv_archive *archive, clv_equipment *equipment, clv_job *job);

static inline bool clv_job_is_done(const clv_job *job) {
    return job->slices_done >= job->slices;
}
