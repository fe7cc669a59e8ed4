/* Runs that stand each on its own: one engine and one seed at one point, exactly as `colluvia run` would do
 * it. Workers do them, and leave their results in the store. */
#pragma once

#include "model/points.h"
#include "state/comparison.h"
#include "study/store.h"

typedef enum clv_case_outcome { CLV_CASE_WAITS, CLV_CASE_DONE, CLV_CASE_FAILED } clv_case_outcome;

typedef struct clv_batch_case {
    size_t point;
    clv_engine_id engine;
    uint64_t seed;
    uint64_t preparation; /* a hash; 0 where there is none to share */
    char name[88];        /* from all that decides its result, so that an equal case has the same */
    clv_case_outcome outcome;
    bool refused; /* by its engine or its model, before it ran */
    char *failure;
    clv_notes idle_keys;   /* that its plan says have no effect */
    clv_run_result result; /* with its figures and warnings, and without its series and its record */
} clv_batch_case;

/* Has the ticket done by clv_do_ticket, wherever it likes, on a thread that is its own meanwhile.
 * CLV_BAD_INPUT is a failure of that case alone, and any other stops the batch. */
typedef bool clv_hand_out(void *context, const char *ticket, const clv_progress *progress, clv_error *error);

/* Set what is above `cases`, and leave the rest zero. */
typedef struct clv_batch {
    const clv_settings *settings;
    const clv_points *points;
    clv_inputs *inputs;
    const clv_store *store;
    int threads;
    int workers; /* that have `threads` each; 0 to share those threads out */
    clv_hand_out *hand_out;
    void *context;

    clv_batch_case *cases;
    size_t case_count, case_capacity;
    size_t found_count;   /* of the cases that the store held already */
    clv_settings *shared; /* resolved, without the values in which the points differ */
    bool has_walls, has_side_walls, has_smooth_floor, has_rough_floor; /* at some point */
    clv_notes notes, warnings;
} clv_batch;

/* Adds a case for each of the seeds. Where the model or the engine refuses, they are added as failed. */
bool clv_batch_add(clv_batch *batch, size_t point, clv_engine_id engine, uint64_t first_seed, size_t seeds,
                   const clv_progress *progress, clv_error *error);
void clv_batch_drop_engine(clv_batch *batch, clv_engine_id engine);

/* Does the cases that wait and that the store lacks. */
bool clv_batch_run(clv_batch *batch, const clv_progress *progress, clv_error *error);
void clv_batch_free(clv_batch *batch);
