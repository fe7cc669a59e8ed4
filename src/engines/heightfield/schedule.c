/* A sample costs every cell, while a step costs only those that move. So samples come ever more seldom. */
#include "engines/heightfield/schedule.h"

static const double STEPS_MAX = 1e15;

/* Rest takes about a third as many sweeps as a square of the longer side has cells. */
static const double USUAL_SWEEPS_A_CELL = 0.35;
static const double MOST_SWEEPS_A_CELL = 50;

static double cells_of_square(const clv_grid *surface) {
    return pow(fmax((double)surface->columns, (double)surface->rows), 2);
}

clv_schedule clv_schedule_sweeps(size_t steps, const clv_grid *surface) {
    double cells = cells_of_square(surface);
    return (clv_schedule){.end = CLV_END_AT_REST,
                          .last_step = MOST_SWEEPS_A_CELL * cells,
                          .may_miss_end = true,
                          .engine_warns = true,
                          .next_sample = steps + 32 + steps / 32,
                          .fraction = clv_eased_fraction((double)steps / (USUAL_SWEEPS_A_CELL * cells + 1))};
}

static clv_stage_end end_of(const clv_wait *wait, double dt) {
    if (wait->until.code) {
        return CLV_END_ON_CONDITION;
    }
    if (wait->steps == 0 && wait->budget == 0) {
        return CLV_END_WHEN_IDLE;
    }
    return wait->for_rest || (wait->budget > 0 && dt == 0) ? CLV_END_AT_REST : CLV_END_AT_LAST_STEP;
}

clv_schedule clv_schedule_wait(const clv_wait *wait, double dt, size_t steps, const clv_grid *surface) {
    const double cells = cells_of_square(surface), done = (double)steps;
    clv_schedule plan = {.end = end_of(wait, dt)};
    plan.may_miss_end = wait->for_rest || plan.end == CLV_END_AT_REST;

    /* A budget in seconds suits the fall of grains, so rest has one in steps. */
    plan.last_step = wait->steps > 0                 ? wait->steps
                     : plan.end == CLV_END_WHEN_IDLE ? STEPS_MAX
                     : plan.may_miss_end || dt == 0  ? fmax(MOST_SWEEPS_A_CELL * cells, 1e6)
                                                     : fmin(fmax(1, round(wait->budget / dt)), STEPS_MAX);
    double stride =
        wait->every > 0 && dt > 0 ? fmax(1, round(wait->every / dt)) : (dt > 0 ? 2 : 16) + floor(done / 32);
    plan.next_sample = (size_t)fmin(done + stride, plan.last_step);
    bool is_counted = plan.end == CLV_END_AT_REST || plan.end == CLV_END_AT_LAST_STEP;
    plan.fraction = done / (is_counted ? plan.last_step : done + cells / 4 + 1);
    return plan;
}
