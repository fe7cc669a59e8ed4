/* A run that its caller drives by the step. Between calls it is inside a stage that takes time, or at its
 * end, so that no stage is left half done for the caller to see. */
#pragma once

#include "run/simulation_run.h"

/* It stays where it began. */
typedef struct clv_stepper {
    clv_simulation_run run;
    clv_run_result result;
    bool has_ended;    /* and the result is whole */
    bool is_past_end;  /* ground has been stepped or worked since */
    clv_network work;  /* of a tool, which goes before the stages until it is done */
    size_t work_stage; /* the next of those, or the one under way */
    size_t work_steps; /* of that stage */
} clv_stepper;

/* Free it whatever the outcome. */
bool clv_stepper_begin(const clv_case *spec, clv_stepper *stepper, clv_error *error);
void clv_stepper_free(clv_stepper *stepper);

static inline size_t clv_steps_taken(const clv_stepper *stepper) {
    return stepper->run.state.total_steps;
}

static inline bool clv_stepper_has_work(const clv_stepper *stepper) {
    return stepper->work_stage < stepper->work.stage_count;
}

/* One short stretch, in which the steps taken go no further than `pause_at`. Past the end, it is for ground
 * alone. */
bool clv_stepper_go(clv_stepper *stepper, size_t pause_at, clv_error *error);

/* Takes the stages of a tool, also on failure, and does those that take no steps. A refusal changes nothing.
 */
bool clv_stepper_start_work(clv_stepper *stepper, clv_network *work, clv_error *error);
