/* Drives one engine through a network of stages, and stops it as soon as it goes wrong. */
#pragma once

#include "measure/motion.h"
#include "run/engines.h"
#include "run/funnel.h"
#include "run/setup.h"
#include "state/result.h"

struct clv_runner;

/* Is shown each sound look at the engine, outside the timed work, and may add to its row of the series. */
typedef struct clv_observer {
    bool (*see)(void *context, const struct clv_runner *runner, clv_series_row *row, clv_error *error);
    /* Is told of each action that the engine has taken. */
    bool (*hear)(void *context, const struct clv_runner *runner, const clv_action *action, clv_error *error);
    void *context;
} clv_observer;

typedef struct clv_wall_progress {
    bool stands;
    bool has_moved;
    size_t added_by; /* a stage */
    clv_wall_motion motion;
    clv_wall_pose moved_from;
    size_t moved_at; /* a step */
    clv_vec3 impulse;
    size_t impulse_at;
} clv_wall_progress;

/* The energy of the grains against what they were given, since the books were opened. */
typedef struct clv_books {
    bool open;
    double supplied_j; /* at the opening, and by grains that came or went and by changes of gravity */
    double largest_j;  /* of that, in magnitude */
    double sunk_j;     /* the kinetic energy of the grains that sinks took */
    clv_activity opening;
} clv_books;

/* Of a stage that takes time. */
typedef struct clv_stage_progress {
    bool under_way;
    size_t steps, looks;
    size_t last_look, next_look, next_lean; /* steps of the stage */
    double overlap_max;                     /* since the last look */
    double moved_at;                        /* when the grains last failed the test for rest */
    size_t brought;                         /* grains, by a pour or a rain */
    double outlet;                          /* the funnel's height */
} clv_stage_progress;

/* How deeply the grains of a table or a set overlapped as they were placed, over their size. The engine shows
 * that in the first step after it, before they have moved. */
typedef struct clv_placing_overlap {
    bool unseen;           /* that step is still to come */
    double overlap_before; /* the most that earlier grains can reach in that step */
    double overlap;
} clv_placing_overlap;

/* All that changes in a run outside its engine and its result. It holds no pointer. Random draws are counted
 * from the seed, the stage and the look, so they need no state. run/checkpoint.c lists it too. */
typedef struct clv_run_state {
    size_t stage; /* the next, or the one under way */
    clv_stage_progress now;
    size_t total_steps;

    /* Since the start, and until then since the beginning. */
    bool recording;
    size_t steps;
    double solve_s;
    double overlap_max;
    clv_placing_overlap placing;

    bool at_rest;
    bool has_measured, measured_in_untold_unrest;
    bool unrest_told; /* since the grains last moved or came */
    bool cut_short;   /* by a budget */
    size_t grains_added, fixed_added, grains_sunk;
    double bulk_height; /* in an engine without grains */
    clv_vec3 gravity;
    clv_tilt tilt;
    size_t tilted_at; /* a step */
    clv_books books;
    clv_wall_progress walls[CLV_WALLS_MAX];
    double gauges[CLV_GAUGES_MAX];
    double means[CLV_GAUGES_MAX]; /* over the time of the last stage that took any */
} clv_run_state;

typedef struct clv_runner {
    const clv_case *run;
    const clv_network *network;
    const clv_setup *setup;
    const clv_world *world;
    const clv_engine_type *type;
    clv_observer observer; /* none until one is set */
    clv_run_result *result;
    void *engine;
    double dt;
    size_t pause_at; /* a count of `total_steps` that no stretch goes past */

    clv_run_state state;

    /* These follow from the state and the engine. */
    clv_funnel funnel;
    clv_distance_tree *wall_trees[CLV_WALLS_MAX]; /* of meshes, made when first needed */
    size_t steps_per_call;                        /* so that progress and cancelling stay prompt */
    bool has_looked;                              /* since the engine last changed */
    clv_snapshot snapshot;
    clv_motion motion;
    clv_activity activity;
    const char *doing; /* for the progress bar; NULL before the first step */
    double fraction;
} clv_runner;

bool clv_runner_start(const clv_case *run, const clv_setup *setup, clv_run_result *result, clv_runner *runner,
                      clv_error *error);
void clv_runner_free(clv_runner *runner);

/* Does one stage that takes no time, or a short stretch of one that does. The run can then be saved. */
bool clv_runner_proceed(clv_runner *runner, clv_error *error);

static inline bool clv_runner_is_done(const clv_runner *runner) {
    return runner->state.stage == runner->network->stage_count || runner->state.cut_short;
}

static inline const clv_stage *clv_present_stage(const clv_runner *runner) {
    return &runner->network->stages[runner->state.stage];
}

/* Brings the snapshot, the motion and the activity up to date. */
bool clv_runner_look(clv_runner *runner, clv_error *error);

/* Every change of the engine goes through this, which keeps the books. */
bool clv_runner_apply(clv_runner *runner, const clv_action *action, clv_error *error);

/* The wall as it was added, and where it is now. */
const clv_wall *clv_runner_wall(const clv_runner *runner, size_t wall);
clv_wall_pose clv_runner_wall_pose(const clv_runner *runner, size_t wall);

/* How far gravity leans towards +x, in degrees. */
double clv_present_tilt(const clv_runner *runner);
bool clv_lean_gravity(clv_runner *runner, double angle, clv_error *error);
