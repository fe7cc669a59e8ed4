#include "run/checkpoint.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "state/stored.h"

#define STATE(member) CLV_MEMBER(clv_run_state, member)
static const clv_layout state_layout =
    CLV_LAYOUT(clv_run_state, STATE(stage), STATE(now.under_way), STATE(now.steps), STATE(now.looks),
               STATE(now.last_look), STATE(now.next_look), STATE(now.next_lean), STATE(now.overlap_max),
               STATE(now.moved_at), STATE(now.brought), STATE(now.outlet), STATE(total_steps),
               STATE(recording), STATE(steps), STATE(solve_s), STATE(overlap_max), STATE(at_rest),
               STATE(has_measured), STATE(measured_in_untold_unrest), STATE(unrest_told), STATE(cut_short),
               STATE(grains_added), STATE(fixed_added), STATE(grains_sunk), STATE(bulk_height),
               STATE(gravity), STATE(tilt.angle), STATE(tilt.rate), STATE(tilted_at), STATE(placing.unseen),
               STATE(placing.overlap_before), STATE(placing.overlap));

#define BOOKS(member) CLV_MEMBER(clv_books, member)
static const clv_layout books_layout =
    CLV_LAYOUT(clv_books, BOOKS(open), BOOKS(supplied_j), BOOKS(largest_j), BOOKS(sunk_j),
               BOOKS(opening.elastic_j), BOOKS(opening.dissipated_j), BOOKS(opening.wall_work_j),
               BOOKS(opening.wrapping_j), BOOKS(opening.water_work_j));

#define WALL(member) CLV_MEMBER(clv_wall_progress, member)
static const clv_layout wall_layout = CLV_LAYOUT(
    clv_wall_progress, WALL(stands), WALL(has_moved), WALL(added_by), WALL(motion.velocity),
    WALL(motion.spin), WALL(motion.pivot), WALL(motion.amplitude), WALL(motion.frequency),
    WALL(moved_from.origin), WALL(moved_from.turn), WALL(moved_at), WALL(impulse), WALL(impulse_at));

typedef struct reading {
    clv_name name;
    double value, mean;
} reading;

static const clv_layout reading_layout = CLV_LAYOUT(reading, CLV_MEMBER_AS("name", reading, name.string),
                                                    CLV_MEMBER(reading, value), CLV_MEMBER(reading, mean));

#define RECORDER(member) CLV_MEMBER(clv_recorder, member)
static const clv_layout recorder_layout = CLV_LAYOUT(
    clv_recorder, RECORDER(steps), RECORDER(gravity), RECORDER(begun), RECORDER(first_step),
    RECORDER(keeps_files), RECORDER(has_heap), RECORDER(heap.form), RECORDER(heap.wall_x),
    RECORDER(heap.floor_z), RECORDER(travel.started), RECORDER(travel.start_mass), RECORDER(film.frame_limit),
    RECORDER(film.grain_limit), RECORDER(film.expected_grains), RECORDER(film.grains_seen),
    RECORDER(film.next_id), RECORDER(film.looks), RECORDER(film.halvings));

#define LOGGED(member) CLV_MEMBER(clv_logged_wall, member)
static const clv_layout logged_layout =
    CLV_LAYOUT(clv_logged_wall, LOGGED(form.id), LOGGED(motion.velocity), LOGGED(motion.spin),
               LOGGED(motion.pivot), LOGGED(motion.amplitude), LOGGED(motion.frequency), LOGGED(start.origin),
               LOGGED(start.turn), LOGGED(start_time), LOGGED(removed));

static const clv_layout take_layout =
    CLV_LAYOUT(clv_take, CLV_MEMBER(clv_take, grain_count), CLV_MEMBER(clv_take, wall_count));

/* The stage goes by its number, so its operator is stored to show that the number still means it. */
static void archive_operator(clv_archive *archive, const clv_runner *runner) {
    const clv_network *network = runner->network;
    size_t stage = runner->state.stage;
    clv_name present = {""};
    if (stage < network->stage_count) {
        const clv_stage *next = &network->stages[stage];
        snprintf(present.string, sizeof present.string, "%.*s", clv_operator_length(next), next->description);
    }
    clv_name stored = present;
    clv_archive_rows(archive, "operator", &(clv_layout)CLV_LAYOUT(clv_name, CLV_MEMBER(clv_name, string)),
                     &stored, 1);
    clv_archive_require(archive, stage <= network->stage_count && strcmp(stored.string, present.string) == 0,
                        "a stage that this experiment does not have");
}

static void archive_walls(clv_archive *archive, clv_runner *runner) {
    clv_run_state *state = &runner->state;
    size_t count = runner->network->wall_count;
    clv_archive_rows(archive, "wall count", &clv_words64, &count, 1);
    clv_archive_require(archive, count <= CLV_WALLS_MAX, "too many walls");
    clv_archive_rows(archive, "walls", &wall_layout, state->walls, count);
    for (size_t i = 0; i < count && !archive->failed; i++) {
        size_t added_by = state->walls[i].added_by;
        clv_archive_require(
            archive,
            !state->walls[i].stands ||
                (added_by < state->stage && clv_stage_does(&runner->network->stages[added_by], CLV_ADD_WALL)),
            "a wall that no stage added");
    }
}

/* By name, since a run that starts from another's preparation may go on to keep other gauges. */
static void archive_gauges(clv_archive *archive, clv_runner *runner) {
    const clv_network *network = runner->network;
    clv_run_state *state = &runner->state;
    reading readings[CLV_GAUGES_MAX];
    size_t count = network->gauge_count;
    for (size_t i = 0; i < count; i++) {
        readings[i] = (reading){network->gauges[i].name, state->gauges[i], state->means[i]};
    }
    clv_archive_rows(archive, "gauge count", &clv_words64, &count, 1);
    clv_archive_require(archive, count <= CLV_GAUGES_MAX, "too many gauges");
    clv_archive_rows(archive, "gauges", &reading_layout, readings, count);
    for (size_t i = 0, next = 0; archive->loading && !archive->failed && i < count; i++) {
        size_t found = next;
        while (found < network->gauge_count &&
               strcmp(network->gauges[found].name.string, readings[i].name.string) != 0) {
            found++;
        }
        if (found < network->gauge_count) {
            state->gauges[found] = readings[i].value;
            state->means[found] = readings[i].mean;
            next = found + 1;
        }
    }
}

/* Returns the version of the chunk. */
static unsigned archive_runner(clv_archive *archive, clv_runner *runner, double *elapsed_s) {
    const clv_stage_progress *now = &runner->state.now;
    unsigned version = clv_archive_chunk(archive, "runner", 2);
    clv_archive_rows(archive, "elapsed", &clv_doubles, elapsed_s, 1);
    clv_archive_rows(archive, "state", &state_layout, &runner->state, 1);
    archive_operator(archive, runner);
    if (!archive->failed && now->under_way) {
        clv_archive_require(archive,
                            runner->state.stage < runner->network->stage_count &&
                                now->steps <= now->next_look &&
                                now->brought <= clv_present_stage(runner)->supply.count,
                            "a stage that has gone past its end");
    }
    clv_archive_rows(archive, "books", &books_layout, &runner->state.books, 1);
    archive_walls(archive, runner);
    archive_gauges(archive, runner);
    return version;
}

/* Version 1 lacks the overlap of the placing. The nearest that it has is that up to the first look. */
static void infer_placing(clv_runner *runner) {
    const clv_series *series = &runner->result->series;
    if (clv_network_does(runner->network, CLV_ADD_GRAINS)) {
        runner->state.placing.unseen = runner->state.total_steps == 0;
        runner->state.placing.overlap =
            series->count > 1 ? series->rows[1].values[CLV_SERIES_OVERLAP] : runner->state.now.overlap_max;
    }
}

static bool find_form(const clv_runner *runner, clv_wall *form) {
    for (const clv_stage *stage = runner->network->stages; stage < clv_present_stage(runner); stage++) {
        if (clv_stage_does(stage, CLV_ADD_WALL) && stage->action.wall.id == form->id) {
            *form = stage->action.wall;
            return true;
        }
    }
    return false;
}

static void archive_film(clv_archive *archive, clv_film *film, size_t wall_count) {
    clv_archive_list(archive, "cast", &clv_replay_grain_layout, &film->grains, &film->grain_count,
                     &film->grain_capacity);
    clv_archive_list(archive, "takes", &take_layout, &film->takes, &film->take_count, &film->take_capacity);
    for (size_t i = 0; i < film->take_count; i++) {
        clv_take *take = &film->takes[i];
        clv_archive_require(archive, take->grain_count <= film->grain_count && take->wall_count <= wall_count,
                            "a frame of the wrong size");
        clv_archive_frame(archive, &take->frame, take->grain_count, take->wall_count);
    }
}

static void archive_recorder(clv_archive *archive, clv_recorder *recorder) {
    clv_wall_log *log = &recorder->walls;
    clv_travel *travel = &recorder->travel;
    clv_archive_chunk(archive, "recorder", 1);
    clv_archive_rows(archive, "recorder", &recorder_layout, recorder, 1);
    clv_archive_list(archive, "walls", &logged_layout, &log->walls, &log->count, &log->capacity);
    for (size_t i = 0; archive->loading && i < log->count; i++) {
        clv_archive_require(archive, find_form(recorder->runner, &log->walls[i].form),
                            "a wall that no stage added");
    }
    clv_archive_list(archive, "trips", &clv_trip_layout, &travel->trips, &travel->count, &travel->capacity);
    archive_film(archive, &recorder->film, log->count);
}

static bool load_engine(clv_archive *archive, clv_runner *runner, clv_error *error) {
    const clv_action **actions = clv_allocate(runner->state.stage, sizeof(const clv_action *), error);
    clv_past past = {actions, 0};
    for (const clv_stage *stage = runner->network->stages; actions && stage < clv_present_stage(runner);
         stage++) {
        if (stage->kind == CLV_STAGE_ACT) {
            actions[past.count++] = &stage->action;
        }
    }
    bool ok = actions && runner->type->load(runner->engine, &past, archive, error);
    free(actions);
    return ok;
}

bool clv_archive_run(clv_archive *archive, clv_runner *runner, clv_recorder *recorder, double *elapsed_s) {
    unsigned version = archive_runner(archive, runner, elapsed_s);
    archive_recorder(archive, recorder);
    int threads = runner->result->threads;
    if (!clv_archive_result(archive, runner->result)) {
        return false;
    }
    runner->result->threads = threads;
    if (version == 1) {
        infer_placing(runner);
    }
    clv_error error;
    bool ok = archive->loading ? load_engine(archive, runner, &error) && clv_runner_look(runner, &error)
                               : runner->type->save(runner->engine, archive, &error);
    return ok || clv_archive_fail(archive, &error);
}

bool clv_archive_settled(clv_archive *archive, clv_settled *settled) {
    clv_archive_chunk(archive, "settled", 1);
    return clv_archive_list(archive, "grains", &clv_grain_layout, &settled->grains, &settled->count, NULL);
}
