/* One run of a model: one engine, one geometry, one seed. */
#pragma once

#include "engines/registry.h"

/* Grains as they stood at the start of an experiment, without their motion. */
typedef struct clv_settled {
    clv_grain *grains;
    size_t count;
} clv_settled;

typedef enum clv_occasion {
    CLV_ON_THE_WAY,
    CLV_PREPARED /* before the first stage that is recorded, for other runs to start from */
} clv_occasion;

/* Keeps a run's checkpoints. */
typedef struct clv_keeper {
    clv_archive *start_from; /* NULL to start at the beginning */
    double every_s;          /* of wall-clock time; there is one more when the run is interrupted */
    bool wants_prepared;
    bool (*keep)(void *context, clv_occasion occasion, clv_archive *checkpoint, clv_error *error);
    void *context;
} clv_keeper;

typedef struct clv_case {
    const clv_model *model;
    clv_engine_id engine;
    const clv_shape *shapes; /* one for each scan; NULL for an engine without grains */
    uint64_t seed;
    clv_refinement refinement;
    int threads;

    const clv_settled *settled; /* by another engine, or NULL */
    double bulk_height;     /* of the column in an engine without grains; 0 for what its grains would fill */
    double input_angle_deg; /* for an engine that predicts none */
    const clv_keeper *keeper; /* or NULL */
} clv_case;

static inline const clv_engine_type *clv_case_engine(const clv_case *spec) {
    return clv_engine_for(spec->engine, &spec->model->network);
}

clv_run_kind clv_case_kind(const clv_case *spec);

/* One in which nothing is known yet. */
clv_run_result clv_blank_result(const clv_case *spec);

/* Whether output.runs asks for all the files of this run. */
bool clv_keeps_files(const clv_case *spec);

bool clv_archive_settled(clv_archive *archive, clv_settled *settled);
