#include "run/timed.h"

#include "base/machine.h"
#include "run/books.h"
#include "run/doubts.h"
#include "run/gauges.h"
#include "run/health.h"
#include "run/supply.h"
#include "run/water_watch.h"

/* Grains are at rest once their rms speed has stayed under 0.01 sqrt(g d) for 5 sqrt(d / g). */
static const double REST_SPEED = 0.01;
static const double REST_TIME = 5;
static const double SECONDS_PER_CALL = 0.2;
static const double STEPS_MAX = 1e15;

static double stage_time(const clv_runner *runner) {
    return (double)runner->state.now.steps * runner->dt;
}

/* Goes on rising, ever more slowly, when the work takes longer than expected. */
static double eased(double share) {
    return share < 0.8 ? share : 1 - 0.2 * exp(-(share - 0.8) / 0.2);
}

/* Each stage that takes time has an equal part of the run's progress. */
void clv_note_progress(clv_runner *runner, double fraction) {
    const clv_stage *stage = clv_present_stage(runner);
    runner->doing = stage->activity;
    runner->fraction = ((double)stage->timed_before + fraction) / (double)runner->network->timed_count;
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

bool clv_advance_towards(clv_runner *runner, size_t step, clv_error *error) {
    clv_run_state *state = &runner->state;
    size_t left = fewer(step - state->now.steps, runner->pause_at - state->total_steps);
    size_t steps = fewer(left, state->placing.unseen ? 1 : runner->steps_per_call);
    runner->has_looked = false;
    double start = clv_wall_seconds();
    if (!runner->type->advance(runner->engine, steps, error)) {
        return false;
    }
    double seconds = clv_wall_seconds() - start;
    state->solve_s += seconds;
    state->now.steps += steps;
    state->steps += steps;
    state->total_steps += steps;
    runner->steps_per_call = 1 + (size_t)((double)steps * fmin(8, SECONDS_PER_CALL / seconds));
    double overlap = runner->type->activity(runner->engine).overlap_max;
    state->now.overlap_max = fmax(state->now.overlap_max, overlap);
    if (state->placing.unseen && overlap > state->placing.overlap_before) {
        state->placing.overlap = fmax(state->placing.overlap, overlap);
    }
    state->placing.unseen = state->placing.unseen && steps == 0;
    return true;
}

static bool is_at_look(const clv_runner *runner) {
    return runner->state.now.steps == runner->state.now.next_look;
}

bool clv_record_look(clv_runner *runner, double overlap_max, clv_error *error) {
    const clv_run_state *state = &runner->state;
    clv_series_row row = clv_series_blank();
    row.values[CLV_SERIES_TIME] = state->gauges[CLV_GAUGE_TIME];
    row.values[CLV_SERIES_STEP] = state->gauges[CLV_GAUGE_STEP];
    row.values[CLV_SERIES_COM_HEIGHT] = state->gauges[CLV_GAUGE_COM_Z];
    if (runner->run->shapes) {
        row.values[CLV_SERIES_RMS_SPEED] = runner->motion.rms_speed;
        row.values[CLV_SERIES_CONTACTS] = runner->activity.contacts;
        row.values[CLV_SERIES_OVERLAP] = overlap_max;
        clv_write_books(runner, &row);
    }
    const clv_observer *observer = &runner->observer;
    return (!observer->see || observer->see(observer->context, runner, &row, error)) &&
           (!state->recording || clv_add_gauge_row(runner, &row, error));
}

bool clv_begin_timed_stage(clv_runner *runner, clv_error *error) {
    clv_run_state *state = &runner->state;
    state->now = (clv_stage_progress){.under_way = true};
    state->at_rest = state->unrest_told = false;
    if (!clv_runner_look(runner, error)) {
        return false;
    }
    clv_read_gauges(runner);
    if (state->recording && state->books.open) {
        return true;
    }
    clv_open_books(runner);
    return clv_record_look(runner, NAN, error);
}

/* An engine without a clock runs to rest, which takes about a third as many sweeps as a square has cells. */
static bool continue_sweeps(clv_runner *runner, clv_error *error) {
    clv_run_state *state = &runner->state;
    const clv_grid *surface = &runner->snapshot.surface;
    double cells = pow(fmax((double)surface->columns, (double)surface->rows), 2);
    size_t steps = state->now.steps;
    if (is_at_look(runner)) {
        state->now.next_look = steps + 32 + steps / 32;
    }
    clv_note_progress(runner, eased((double)steps / (0.35 * cells + 1)));
    if (!clv_advance_towards(runner, state->now.next_look, error)) {
        return false;
    }
    if (!is_at_look(runner)) {
        return true;
    }
    if (!clv_runner_look(runner, error)) {
        return false;
    }
    state->at_rest = runner->activity.stable;
    state->now.under_way = !state->at_rest && (double)state->now.steps < 50 * cells;
    clv_read_gauges(runner);
    return clv_record_look(runner, NAN, error);
}

/* The largest of 1, 2 or 5 times a power of ten under half of sqrt(d / g), so that series have round times.
 */
static double look_interval(const clv_world *world) {
    double limit = sqrt(world->size_mean / clv_length(world->gravity)) / 2;
    double decade = pow(10, floor(log10(limit)));
    return decade * (limit >= 5 * decade ? 5 : limit >= 2 * decade ? 2 : 1);
}

/* Grains that stand still in a tube that is being lifted off them have yet to fall. */
static bool is_held_by_rising_wall(const clv_runner *runner) {
    for (size_t i = 0; i < runner->network->wall_count; i++) {
        const clv_wall_progress *wall = &runner->state.walls[i];
        if (wall->stands && wall->motion.velocity.z > 0) {
            double sunk = fmin(0, wall->moved_from.origin.z);
            double foot = clv_runner_wall_pose(runner, i).origin.z - sunk +
                          clv_wall_foot(clv_runner_wall(runner, i), CLV_NO_TURN);
            if (foot < runner->motion.top + runner->world->size_mean) {
                return true;
            }
        }
    }
    return false;
}

static void judge_rest(clv_runner *runner) {
    clv_run_state *state = &runner->state;
    double gravity = clv_length(runner->world->gravity);
    double size = runner->world->size_mean;
    double speed = fmax(runner->motion.rms_speed, clv_water_rms_speed(&runner->snapshot.water));
    if (is_held_by_rising_wall(runner) || speed >= REST_SPEED * sqrt(gravity * size)) {
        state->now.moved_at = stage_time(runner);
    }
    state->at_rest = stage_time(runner) - state->now.moved_at >= REST_TIME * sqrt(size / gravity);
}

static double last_step(const clv_runner *runner, const clv_stage *stage) {
    if (stage->kind == CLV_STAGE_POUR) {
        return STEPS_MAX;
    }
    return stage->wait.steps > 0 ? stage->wait.steps
                                 : fmin(fmax(1, round(stage->wait.budget / runner->dt)), STEPS_MAX);
}

static double fraction_done(const clv_runner *runner, const clv_stage *stage) {
    const clv_stage_progress *now = &runner->state.now;
    if (stage->kind != CLV_STAGE_RUN) {
        return pow((double)now->brought / (double)stage->supply.count, 2);
    }
    return stage->wait.until.code ? eased(stage_time(runner) / stage->wait.expected)
                                  : (double)now->steps / last_step(runner, stage);
}

static bool has_met_its_end(const clv_runner *runner, const clv_stage *stage) {
    const clv_run_state *state = &runner->state;
    if (stage->kind != CLV_STAGE_RUN) {
        return state->now.brought == stage->supply.count;
    }
    return stage->wait.until.code ? clv_evaluate(&stage->wait.until, state->gauges, state->means) > 0
                                  : (double)state->now.steps >= last_step(runner, stage);
}

/* Each look counts for the steps that led to it, since a stage's last may come early. */
static void update_means(clv_run_state *state, size_t gauge_count, double steps) {
    for (size_t i = 0; i < gauge_count; i++) {
        double before = state->now.looks > 1 ? state->means[i] : 0;
        state->means[i] = before + (state->gauges[i] - before) * steps / (double)state->now.steps;
    }
}

/* Gravity leans in steps no longer than the usual time between looks, however seldom the stage looks. */
static bool lean_and_advance(clv_runner *runner, clv_error *error) {
    clv_stage_progress *now = &runner->state.now;
    double rate = runner->state.tilt.rate;
    if (rate != 0 && now->steps == now->next_lean) {
        size_t stride = 1 + (size_t)ceil(look_interval(runner->world) / runner->dt);
        size_t steps = fewer(now->next_look - now->steps, stride);
        now->next_lean += steps;
        if (!clv_lean_gravity(runner, clv_present_tilt(runner) + rate * (double)steps * runner->dt / 2,
                              error)) {
            return false;
        }
    }
    return clv_advance_towards(runner, rate != 0 ? now->next_lean : now->next_look, error);
}

static bool plan_next_look(clv_runner *runner, const clv_stage *stage, clv_error *error) {
    clv_stage_progress *now = &runner->state.now;
    double looks = (double)++now->looks;
    double every = stage->wait.every > 0 ? stage->wait.every : look_interval(runner->world);
    now->last_look = now->steps;
    now->next_look = (size_t)fmin(fmax(round(looks * every / runner->dt), looks), last_step(runner, stage));
    now->overlap_max = 0;
    double interval = (double)(now->next_look - now->last_look) * runner->dt;
    return clv_runner_look(runner, error) &&
           (stage->kind == CLV_STAGE_RUN || clv_bring_due(runner, stage_time(runner), interval, error));
}

static bool take_look(clv_runner *runner, clv_error *error) {
    clv_run_state *state = &runner->state;
    if (!clv_runner_look(runner, error) || !clv_check_health(runner, error) ||
        !clv_empty_sinks(runner, error)) {
        return false;
    }
    state->overlap_max = fmax(state->overlap_max, state->now.overlap_max);
    judge_rest(runner);
    clv_read_gauges(runner);
    update_means(state, runner->network->gauge_count, (double)(state->now.steps - state->now.last_look));
    return clv_record_look(runner, state->now.overlap_max, error);
}

bool clv_continue_timed_stage(clv_runner *runner, clv_error *error) {
    const clv_stage *stage = clv_present_stage(runner);
    clv_run_state *state = &runner->state;
    if (!runner->run->shapes) {
        return continue_sweeps(runner, error);
    }
    if ((is_at_look(runner) && !plan_next_look(runner, stage, error)) || !lean_and_advance(runner, error) ||
        (is_at_look(runner) && !take_look(runner, error))) {
        clv_explain_failure(runner, error);
        return false;
    }
    clv_note_progress(runner, fraction_done(runner, stage));
    if (!is_at_look(runner)) {
        return true;
    }
    if (has_met_its_end(runner, stage)) {
        state->now.under_way = false;
        clv_doubt_early_rest(runner);
    } else if ((double)state->now.steps >= last_step(runner, stage)) {
        state->now.under_way = false;
        state->cut_short = !stage->wait.for_rest;
        state->unrest_told = stage->wait.for_rest;
        clv_note_spent_budget(runner);
    }
    if (!state->now.under_way) {
        clv_funnel_close(&runner->funnel);
    }
    return true;
}
