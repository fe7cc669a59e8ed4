#include "run/doubts.h"

#include "run/books.h"
#include "run/water_watch.h"
#include "run/whereabouts.h"

static const double OVERLAP_LIMIT = 0.1;
static const double ENERGY_ERROR_LIMIT = 0.05;
static const double THRESHOLD_MISS_DEG = 0.2;
static const double SIEVE_GAP_LIMIT = 0.05;
static const double HEIGHT_MISS_LIMIT = 0.1;
static const double FLAT_TOP_HEIGHT = 0.9; /* of the column's */

static bool is_in_tube(const clv_runner *runner, bool rising) {
    for (size_t i = 0; i < runner->network->wall_count; i++) {
        const clv_wall_progress *wall = &runner->state.walls[i];
        if (wall->stands && runner->network->stages[wall->added_by].holds && wall->has_moved == rising) {
            return true;
        }
    }
    return false;
}

static const char *unrest_advice(const clv_runner *runner, const clv_stage *stage) {
    const clv_series *series = &runner->result->series;
    const clv_material *floor = &runner->setup->materials[CLV_FLOOR_MATERIAL];
    bool on_plane = runner->state.recording && !clv_network_last(runner->network, CLV_STAGE_ROUGHEN) &&
                    !is_in_tube(runner, false);
    if (clv_count_fallen(runner) > 0) {
        return "some fall for ever, so add a floor or a sink";
    }
    if (is_in_tube(runner, true) && series->count > 0 &&
        runner->motion.com_height > 2 * series->rows[0].values[CLV_SERIES_COM_HEIGHT]) {
        return "they jammed in the cylinder and rose with it, so lower wall.friction or widen it";
    }
    if (on_plane && floor->friction == 0) {
        return "they slide on for ever on a floor without friction";
    }
    if (on_plane && runner->run->shapes[0].sphere_count == 1 && floor->rolling_friction == 0) {
        return runner->setup->materials[CLV_FIRST_GRAIN_MATERIAL].rolling_friction == 0
                   ? "spheres roll on for ever without material.rolling_friction"
                   : "spheres roll on for ever without floor.rolling_friction";
    }
    return stage->advice ? stage->advice : "raise its budget";
}

static clv_text place_of_stage(const clv_runner *runner) {
    size_t line = clv_present_stage(runner)->line;
    clv_text place = {0};
    if (line > 0) {
        clv_text_printf(&place, "%s:%zu: ", runner->run->model->settings->file, line);
    }
    return place;
}

/* A lifted wall is left out, as the test for rest waits until it is clear of the grains. */
static bool is_driven(const clv_runner *runner) {
    bool driven = runner->state.tilt.rate != 0;
    for (size_t i = 0; i < runner->network->wall_count; i++) {
        const clv_wall_progress *wall = &runner->state.walls[i];
        driven = driven || (wall->stands && clv_wall_moves(&wall->motion) && !(wall->motion.velocity.z > 0));
    }
    return driven;
}

void clv_doubt_early_rest(const clv_runner *runner) {
    if (clv_present_stage(runner)->wait.for_rest && runner->state.now.moved_at == 0 && is_driven(runner)) {
        clv_text place = place_of_stage(runner);
        clv_notes_add(
            &runner->result->warnings,
            "%sthe wait for rest ended before the moving wall or the tilt had stirred the grains; run "
            "for a time first",
            clv_text_string(&place));
        clv_text_free(&place);
    }
}

const char *clv_given_places(const clv_model *model) {
    if (!clv_network_does(&model->network, CLV_ADD_GRAINS)) {
        return NULL;
    }
    return model->specimen ? "specimen.file" : "`load` and `place`";
}

void clv_note_spent_budget(const clv_runner *runner) {
    const clv_stage *stage = clv_present_stage(runner);
    double time = (double)runner->state.now.steps * runner->dt;
    clv_text place = place_of_stage(runner);
    if (stage->wait.for_rest) {
        clv_notes_add(&runner->result->warnings, "%sthe grains were not at rest after %.3g s of %s; %s",
                      clv_text_string(&place), time, stage->activity, unrest_advice(runner, stage));
    } else {
        clv_notes_add(
            &runner->result->warnings,
            "%s%s had not ended when its budget of %.3g s ran out, so the stages after it were left out; %s",
            clv_text_string(&place), stage->activity, time,
            stage->advice ? stage->advice : "raise its budget");
    }
    clv_text_free(&place);
}

static void doubt_cone(const clv_runner *runner, clv_run_result *result) {
    bool kept_top = result->heap.height_m > FLAT_TOP_HEIGHT * result->fields[CLV_FIELD_INITIAL_HEIGHT];
    if (kept_top && !is_in_tube(runner, false) && !isnan(result->heap.cone_angle_deg)) {
        clv_notes_add(&result->warnings,
                      "the deposit kept the column's flat top, so its cone angle reads low; use the flank");
    }
}

static void doubt_heap(const clv_runner *runner, clv_run_result *result) {
    const clv_stage *rough = clv_network_last(runner->network, CLV_STAGE_ROUGHEN);
    if (runner->state.measured_in_untold_unrest) {
        clv_notes_add(&result->warnings, "the grains were not at rest when the heap was measured");
    }
    if (!(result->heap.height_m >= 3 * runner->world->size_mean)) {
        clv_notes_add(&result->warnings, "the heap is under three grains high, so its angles mean little");
    }
    double edge = rough ? rough->supply.patch.radius + rough->supply.patch.length : INFINITY;
    if (result->heap.runout_m > edge && runner->state.grains_sunk == 0) {
        clv_notes_add(&result->warnings, "the deposit ran past the edge of the rough floor, at %.3g m", edge);
    }
}

/* Contacts that give energy still balance the books, as a fall in what has been dissipated. */
static double created_energy(const clv_series *series) {
    double created_j = 0;
    for (size_t i = 1; i < series->count; i++) {
        created_j += fmax(0, series->rows[i - 1].values[CLV_SERIES_DISSIPATED] -
                                 series->rows[i].values[CLV_SERIES_DISSIPATED]);
    }
    return created_j;
}

/* Both causes are named where grains that were placed too tightly went on to sink much deeper. */
static void doubt_overlap(const clv_runner *runner, clv_run_result *result) {
    const clv_case *run = runner->run;
    double placed = runner->state.placing.overlap, worst = result->fields[CLV_FIELD_OVERLAP];
    const char *remedy = run->engine == CLV_BULLET ? "shorten bullet.dt" : "stiffen them";
    if (placed > OVERLAP_LIMIT) {
        bool sank = worst > placed + OVERLAP_LIMIT;
        clv_notes_add(
            &result->warnings,
            "grains overlapped by over %.0f%% of their size; they do so from the start, so check %s%s%s",
            100 * OVERLAP_LIMIT, run->model->specimen ? "specimen.file" : "where `load` and `place` put them",
            sank ? "; they then sank deeper, so also " : "", sank ? remedy : "");
    } else if (worst > OVERLAP_LIMIT) {
        clv_notes_add(&result->warnings, "grains overlapped by over %.0f%% of their size; %s",
                      100 * OVERLAP_LIMIT, remedy);
    }
}

static void doubt_accuracy(double at_stake_j, clv_run_result *result) {
    const double *fields = result->fields;
    const double *first = result->series.rows[0].values;
    if (fields[CLV_FIELD_ENERGY_ERROR] > ENERGY_ERROR_LIMIT) {
        clv_notes_add(&result->warnings, "the energy balance is out by over %.0f%%; shorten %s.dt",
                      100 * ENERGY_ERROR_LIMIT, result->kind.engine);
    }
    if (created_energy(&result->series) > ENERGY_ERROR_LIMIT * at_stake_j) {
        clv_notes_add(&result->warnings,
                      "contacts created over %.0f%% of the grains' energy; shorten %s.dt, or "
                      "lower a restitution near 1",
                      100 * ENERGY_ERROR_LIMIT, result->kind.engine);
    }
    if (first[CLV_SERIES_ELASTIC] > ENERGY_ERROR_LIMIT * at_stake_j) {
        clv_notes_add(&result->warnings, "at release the overlaps held over %.0f%% of the grains' energy",
                      100 * ENERGY_ERROR_LIMIT);
    }
}

static void doubt_specimen(const clv_case *run, const clv_setup *setup, clv_run_result *result) {
    const clv_value *asked = clv_setting(run->model->settings, CLV_KEY_HEIGHT);
    double height = result->fields[CLV_FIELD_INITIAL_HEIGHT];
    double gap = clv_population_sieve_gap(run->model, &setup->population);
    if (asked->given && fabs(height / asked->number - 1) > HEIGHT_MISS_LIMIT) {
        clv_notes_add(&result->warnings,
                      "the column stood over %.0f%% %s than experiment.height; to meet it, give the "
                      "`packing` of the results as experiment.packing",
                      100 * HEIGHT_MISS_LIMIT, height > asked->number ? "higher" : "lower");
    }
    if (gap > SIEVE_GAP_LIMIT) {
        clv_notes_add(&result->warnings,
                      "so few grains miss the sieve curve by %.0f points of percent passing; pour more",
                      100 * gap);
    }
}

/* With nothing at all to fall past, a free fall is what was asked for. */
static void doubt_spill(const clv_runner *runner) {
    size_t fallen = clv_count_fallen(runner);
    if (fallen > 0 && isfinite(clv_lowest_support(runner))) {
        clv_notes_add(
            &runner->result->warnings,
            "%zu of the grains fell past every wall, and still count in `mass`, `level` and the other "
            "gauges; add a floor or a sink",
            fallen);
    }
}

static void doubt_surface(const clv_case *run, clv_run_result *result) {
    if (!result->at_rest) {
        clv_notes_add(&result->warnings, "the surface was not at rest after %.0f sweeps",
                      result->fields[CLV_FIELD_STEPS]);
    } else if (run->model->ca.rule == CLV_RULE_ISOTROPIC &&
               fabs(result->heap.angle_deg - run->ca_angle_deg) > THRESHOLD_MISS_DEG) {
        clv_notes_add(&result->warnings, "the flank is over %g° from the threshold; raise ca.cells",
                      THRESHOLD_MISS_DEG);
    }
}

void clv_note_doubts(const clv_runner *runner) {
    const clv_case *run = runner->run;
    clv_run_result *result = runner->result;
    if (runner->network->coast || runner->network->ground) {
        return; /* its stages have warned already */
    }
    if (!run->shapes) {
        doubt_surface(run, result);
        doubt_cone(runner, result);
        return;
    }
    if (runner->state.has_measured) {
        doubt_heap(runner, result);
    }
    /* Deep overlaps are the very nature of Rönkkö's law. */
    if (result->series.count > 1 && runner->world->dem.law != CLV_LAW_RONKKO) {
        doubt_overlap(runner, result);
        doubt_accuracy(clv_energy_at_stake(runner), result);
    }
    doubt_spill(runner);
    clv_doubt_water(runner);
    doubt_specimen(run, runner->setup, result);
    doubt_cone(runner, result);
}
