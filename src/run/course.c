#include "run/course.h"

#include "base/machine.h"
#include "base/memory.h"
#include "run/books.h"
#include "run/bounce.h"
#include "run/coast.h"
#include "run/doubts.h"
#include "run/gauges.h"
#include "run/ground.h"

clv_run_result clv_blank_result(const clv_case *run) {
    clv_run_result result = {.kind = clv_case_kind(run),
                             .seed = run->seed,
                             .threads = run->threads,
                             .heap = clv_unmeasured_heap()};
    for (size_t i = 0; i < CLV_FIELD_COUNT; i++) {
        result.fields[i] = NAN;
    }
    return result;
}

bool clv_course_begin(const clv_case *run, clv_run_result *result, clv_settled *settled, clv_course *course,
                      clv_error *error) {
    *result = clv_blank_result(run);
    *course = (clv_course){.run = run, .settled = settled, .result = result, .begun_s = clv_wall_seconds()};
    if (!clv_setup_make(run, &course->setup, error) ||
        !clv_runner_start(run, &course->setup, result, &course->runner, error)) {
        return false;
    }
    clv_recorder_attach(&course->recorder, run, &course->runner, result);
    return true;
}

void clv_course_free(clv_course *course) {
    clv_recorder_free(&course->recorder);
    clv_runner_free(&course->runner);
    clv_setup_free(&course->setup);
}

static bool keep_settled(const clv_snapshot *snapshot, clv_settled *settled, clv_error *error) {
    *settled = (clv_settled){clv_duplicate(snapshot->grains, snapshot->grain_count, sizeof(clv_grain), error),
                             snapshot->grain_count};
    for (size_t i = 0; settled->grains && i < settled->count; i++) {
        settled->grains[i].velocity = settled->grains[i].spin = (clv_vec3){0};
    }
    return settled->grains != NULL;
}

/* The preparation is over: the clock, the books and the series begin. */
static bool start_recording(clv_course *course, clv_error *error) {
    clv_runner *runner = &course->runner;
    const clv_stage *measure = clv_network_last(runner->network, CLV_STAGE_MEASURE);
    const clv_heap_setting heap = measure ? clv_heap_setting_of(measure) : (clv_heap_setting){0};
    runner->state.recording = true;
    runner->state.books.open = false;
    runner->state.steps = 0;
    runner->state.solve_s = runner->state.overlap_max = 0;
    /* The preparation may have eased what was placed too tightly. */
    runner->state.placing.overlap = fmin(runner->state.placing.overlap, runner->state.now.overlap_max);
    course->result->fields[CLV_FIELD_PREPARE] = clv_wall_seconds() - course->begun_s;
    return clv_runner_look(runner, error) &&
           (!course->settled || keep_settled(&runner->snapshot, course->settled, error)) &&
           clv_name_gauge_columns(runner->network, &course->result->series, error) &&
           clv_recorder_begin(&course->recorder, measure ? &heap : NULL, runner->network->grain_total, error);
}

bool clv_course_is_at_release(const clv_course *course) {
    const clv_runner *runner = &course->runner;
    return !runner->state.recording && runner->state.stage == runner->network->start;
}

bool clv_course_proceed(clv_course *course, clv_error *error) {
    return (!clv_course_is_at_release(course) || start_recording(course, error)) &&
           clv_runner_proceed(&course->runner, error);
}

static bool measure_grains(clv_course *course, clv_error *error) {
    const clv_runner *runner = &course->runner;
    const clv_series *series = &course->result->series;
    double *fields = course->result->fields;
    double imbalance_j = NAN;
    for (size_t i = 0; i < series->count; i++) {
        imbalance_j = fmax(imbalance_j, fabs(series->rows[i].values[CLV_SERIES_ENERGY_ERROR]));
    }
    fields[CLV_FIELD_GRAINS] = (double)(runner->state.grains_added - runner->state.fixed_added);
    fields[CLV_FIELD_KINETIC_ENERGY] = runner->motion.kinetic_j;
    fields[CLV_FIELD_CONTACTS] = runner->activity.contacts;
    fields[CLV_FIELD_OVERLAP] = runner->state.overlap_max;
    fields[CLV_FIELD_ENERGY_ERROR] = imbalance_j / clv_energy_at_stake(runner);
    clv_world world = course->setup.world;
    world.bullet.dt = world.dem.dt = runner->dt;
    world.shape_count = course->run->model->sources[0].scan_count;
    world.period = (clv_period){0};
    return world.dem.law == CLV_LAW_RONKKO ||
           clv_measure_restitution(course->run->engine, &world, CLV_FIRST_GRAIN_MATERIAL,
                                   &fields[CLV_FIELD_RESTITUTION], error);
}

static void copy_heap_figures(clv_run_result *result) {
    double *fields = result->fields;
    fields[CLV_FIELD_ANGLE] = result->heap.angle_deg;
    fields[CLV_FIELD_ANGLE_SPREAD] = result->heap.angle_spread_deg;
    fields[CLV_FIELD_CONE_ANGLE] = result->heap.cone_angle_deg;
    fields[CLV_FIELD_HEIGHT] = result->heap.height_m;
    fields[CLV_FIELD_RUNOUT] = result->heap.runout_m;
    fields[CLV_FIELD_COM_HEIGHT] = result->heap.com_height_m;
}

static bool fill_result(clv_course *course, clv_error *error) {
    const clv_runner *runner = &course->runner;
    const clv_run_state *end = &runner->state;
    clv_run_result *result = course->result;
    result->at_rest = end->at_rest;
    result->angle_is_input = !course->run->shapes && !runner->network->coast;
    result->state_hash = clv_snapshot_hash(&runner->snapshot);
    double *fields = result->fields;
    fields[CLV_FIELD_LOST] = (double)(end->grains_added - end->grains_sunk - runner->snapshot.grain_count);
    fields[CLV_FIELD_DT] = runner->dt;
    fields[CLV_FIELD_STEPS] = (double)end->steps;
    fields[CLV_FIELD_SIMULATED] = (double)end->steps * runner->dt;
    fields[CLV_FIELD_SOLVE] = end->solve_s;
    copy_heap_figures(result);
    if (runner->network->ground) {
        clv_read_gauges(&course->runner);
        clv_report_gauges(runner);
        return clv_finish_ground(&course->runner, clv_keeps_files(course->run), error);
    }
    clv_report_gauges(runner);
    if (runner->network->coast) {
        return clv_finish_coast(&course->runner, clv_keeps_files(course->run), error);
    }
    return !course->run->shapes || measure_grains(course, error);
}

bool clv_course_finish(clv_course *course, clv_error *error) {
    clv_runner *runner = &course->runner;
    if ((!runner->state.recording && !start_recording(course, error)) || !clv_runner_look(runner, error) ||
        !fill_result(course, error) || !clv_recorder_finish(&course->recorder, error)) {
        return false;
    }
    course->result->fields[CLV_FIELD_TOTAL] = clv_wall_seconds() - course->begun_s;
    clv_note_doubts(runner);
    return true;
}

void clv_course_explain(const clv_course *course, clv_error *error) {
    const char *places = clv_given_places(course->run->model);
    const clv_placing_overlap *placing = &course->runner.state.placing;
    if (error->status == CLV_FAILED && places && (placing->unseen || placing->overlap > 0)) {
        clv_error_append(error,
                         ". Check that the grains of %s overlap no more than this engine and stiffness allow",
                         places);
    }
}
