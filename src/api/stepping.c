/* Moves a simulation on, and tells its observers. */
#include "api/simulation.h"
#include "base/machine.h"
#include "base/memory.h"
#include "scenario/stages/expand.h"

typedef enum destination { RELEASE, STEPS, END, WORK_DONE } destination;

void clv_simulation_pause(clv_simulation *simulation) {
    clv_options_warn(simulation->listeners, &simulation->stepper.result.warnings, &simulation->warnings_told);
    simulation->idle_since_s = clv_wall_seconds();
}

static size_t steps_from_now(const clv_simulation *simulation, uint64_t steps) {
    size_t now = clv_steps_taken(&simulation->stepper);
    return steps < SIZE_MAX - now ? now + steps : SIZE_MAX;
}

static size_t next_pause(const clv_simulation *simulation, size_t last_step) {
    for (size_t i = 0; i < simulation->watcher_count; i++) {
        size_t due_at = simulation->watchers[i].due_at;
        last_step = due_at < last_step ? due_at : last_step;
    }
    return last_step;
}

/* All that are due see this step, also where one of them stops. */
static bool tell_observers(clv_simulation *simulation, clv_error *error) {
    bool goes_on = true;
    for (size_t i = 0; i < simulation->watcher_count; i++) {
        clv_watcher *watcher = &simulation->watchers[i];
        if (watcher->due_at == clv_steps_taken(&simulation->stepper)) {
            watcher->due_at = steps_from_now(simulation, watcher->every);
            goes_on = watcher->see(watcher->context, simulation) != 0 && goes_on;
        }
    }
    if (!goes_on) {
        clv_error_set(error, CLV_INTERRUPTED, "stopped by an observer");
    }
    return goes_on;
}

static bool report(const clv_simulation *simulation, clv_error *error) {
    const clv_simulation_run *run = &simulation->stepper.run;
    const clv_progress progress = clv_options_progress(simulation->listeners);
    bool is_in_stage = run->doing && !simulation->stepper.has_ended;
    return clv_report_progress(&progress, is_in_stage ? run->doing : "stepping",
                               is_in_stage ? run->fraction : -1, error);
}

static bool has_arrived(const clv_stepper *stepper, destination goal, size_t last_step) {
    switch (goal) {
    case RELEASE:
        return stepper->run.state.recording;
    case STEPS:
        return clv_steps_taken(stepper) == last_step;
    default:
        return !clv_stepper_has_work(stepper) && (goal == WORK_DONE || stepper->has_ended);
    }
}

static bool go(clv_simulation *simulation, destination goal, uint64_t steps, clv_error *error) {
    clv_stepper *stepper = &simulation->stepper;
    const size_t last_step = steps_from_now(simulation, steps);
    const bool had_ended = stepper->has_ended;
    bool ok = true;
    simulation->is_stepping = true;
    stepper->run.begun_s += clv_wall_seconds() - simulation->idle_since_s;
    while (ok && stepper->has_ended == had_ended && !has_arrived(stepper, goal, last_step)) {
        simulation->readings.fresh = 0;
        if (!clv_stepper_go(stepper, next_pause(simulation, last_step), error)) {
            simulation->failure = *error;
        }
        ok = simulation->failure.status == CLV_OK && tell_observers(simulation, error) &&
             report(simulation, error);
    }
    clv_simulation_pause(simulation);
    simulation->is_stepping = false;
    return ok;
}

static bool check_may_change(const clv_simulation *simulation, clv_error *error) {
    if (simulation->failure.status != CLV_OK) {
        *error = simulation->failure;
        return clv_fail_at(error, "the simulation has failed, and can only be read: ");
    }
    return !simulation->is_stepping || clv_refuse(error, "an observer may only get, read and measure");
}

static bool check_has_steps(const clv_simulation *simulation, clv_error *error) {
    return !simulation->stepper.has_ended || simulation->model->network.ground ||
           clv_refuse(error,
                      "the stages have ended; give the scenario a longer `run` or experiment.duration");
}

static clv_status drive(clv_simulation *simulation, destination goal, uint64_t steps) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call,
                        (simulation || clv_refuse(&call.error, "the simulation is NULL")) &&
                            check_may_change(simulation, &call.error) &&
                            (goal != STEPS || steps == 0 || check_has_steps(simulation, &call.error)) &&
                            go(simulation, goal, steps, &call.error));
}

clv_status clv_simulation_prepare(clv_simulation *simulation) {
    return drive(simulation, RELEASE, UINT64_MAX);
}

clv_status clv_simulation_step(clv_simulation *simulation, uint64_t steps) {
    return drive(simulation, STEPS, steps);
}

clv_status clv_simulation_finish(clv_simulation *simulation) {
    return drive(simulation, END, UINT64_MAX);
}

static bool apply(clv_simulation *simulation, const char *stage, clv_error *error) {
    clv_network work;
    if (!clv_expand_tool(simulation->model, stage, &work, error)) {
        clv_network_free(&work);
        return false;
    }
    simulation->readings.fresh = 0;
    return clv_stepper_start_work(&simulation->stepper, &work, error) &&
           go(simulation, WORK_DONE, UINT64_MAX, error);
}

clv_status clv_simulation_apply(clv_simulation *simulation, const char *stage) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call, clv_call_has(&call, simulation && stage) &&
                                   check_may_change(simulation, &call.error) &&
                                   apply(simulation, stage, &call.error));
}

static bool observe(clv_simulation *simulation, uint64_t every, clv_observer_function *observer,
                    void *context, clv_error *error) {
    if (every == 0) {
        return clv_refuse(error, "an observer is called every 1 or more steps");
    }
    if (!CLV_RESERVE(simulation->watchers, simulation->watcher_capacity, simulation->watcher_count + 1,
                     error)) {
        return false;
    }
    simulation->watchers[simulation->watcher_count++] =
        (clv_watcher){observer, context, every, steps_from_now(simulation, every)};
    return true;
}

clv_status clv_simulation_observe(clv_simulation *simulation, uint64_t every, clv_observer_function *observer,
                                  void *context) {
    clv_call call;
    clv_call_begin(&call);
    return clv_call_end(&call, clv_call_has(&call, simulation && observer) &&
                                   check_may_change(simulation, &call.error) &&
                                   observe(simulation, every, observer, context, &call.error));
}
