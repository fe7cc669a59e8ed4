#include "run/stepper.h"

#include "run/actions.h"

/* So that progress and cancelling stay prompt on ground that moves everywhere. */
enum { LOOSE_STEPS_AT_ONCE = 16 };

static bool reach_timed_stage(clv_stepper *stepper, clv_error *error) {
    const clv_simulation_run *run = &stepper->run;
    while (!clv_run_is_done(run) && !run->state.now.under_way) {
        if (!clv_run_proceed(&stepper->run, error)) {
            return false;
        }
    }
    stepper->has_ended = clv_run_is_done(run) && clv_run_finish(&stepper->run, error);
    return stepper->has_ended || !clv_run_is_done(run);
}

bool clv_stepper_begin(const clv_case *spec, clv_stepper *stepper, clv_error *error) {
    *stepper = (clv_stepper){0};
    return clv_run_begin(spec, &stepper->result, NULL, &stepper->run, error) &&
           reach_timed_stage(stepper, error);
}

void clv_stepper_free(clv_stepper *stepper) {
    clv_run_free(&stepper->run);
    clv_run_result_free(&stepper->result);
    clv_network_free(&stepper->work);
}

/* These steps belong to no stage, and take no sample, which would cost every cell. */
static bool step_loosely(clv_stepper *stepper, size_t steps, clv_error *error) {
    clv_simulation_run *run = &stepper->run;
    stepper->is_past_end = stepper->has_ended;
    run->state.steps += steps;
    run->state.total_steps += steps;
    return clv_engine_advance(&run->engine, steps, error);
}

static bool is_working(const clv_simulation_run *run) {
    return run->engine.type->gauges(run->engine.state).working;
}

static bool do_work_that_is_due(clv_stepper *stepper, clv_error *error) {
    clv_simulation_run *run = &stepper->run;
    for (; clv_stepper_has_work(stepper); stepper->work_stage++) {
        const clv_stage *stage = &stepper->work.stages[stepper->work_stage];
        if (stage->kind == CLV_STAGE_RUN &&
            (stage->wait.steps > 0 ? (double)stepper->work_steps < stage->wait.steps : is_working(run))) {
            break;
        }
        if (stage->kind == CLV_STAGE_ACT && !clv_apply_action(run, &stage->action, error)) {
            stepper->work_stage = stepper->work.stage_count;
            return false;
        }
        stepper->is_past_end = stepper->has_ended;
    }
    return true;
}

bool clv_stepper_start_work(clv_stepper *stepper, clv_network *work, clv_error *error) {
    if (clv_stepper_has_work(stepper) || is_working(&stepper->run)) {
        clv_network_free(work);
        return clv_refuse(error, "a tool is still at work; step on until it is done");
    }
    clv_network_free(&stepper->work);
    stepper->work = *work;
    stepper->work_stage = stepper->work_steps = 0;
    return do_work_that_is_due(stepper, error);
}

bool clv_stepper_go(clv_stepper *stepper, size_t pause_at, clv_error *error) {
    if (clv_stepper_has_work(stepper)) {
        stepper->work_steps++;
        return step_loosely(stepper, 1, error) && do_work_that_is_due(stepper, error);
    }
    if (stepper->has_ended) {
        size_t left = pause_at - clv_steps_taken(stepper);
        return step_loosely(stepper, left < LOOSE_STEPS_AT_ONCE ? left : LOOSE_STEPS_AT_ONCE, error);
    }
    stepper->run.pause_at = pause_at;
    bool ok = clv_run_proceed(&stepper->run, error) && reach_timed_stage(stepper, error);
    if (!ok) {
        clv_run_explain(&stepper->run, error);
    }
    return ok;
}
