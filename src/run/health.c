#include "run/health.h"

#include <string.h>

#include "run/books.h"
#include "run/water_watch.h"
#include "run/whereabouts.h"

static const double ENERGY_ALLOWANCE = 0.1;

/* A grain is lost once its centre has passed a wall. The stock solver is a baseline that lets grains sink
 * that deep and pushes them back, so there the whole grain must have passed. */
static double allowed_depth(const clv_runner *runner, const clv_grain *grain) {
    bool stock = runner->run->engine == CLV_BULLET && runner->world->bullet.solver == CLV_SOLVER_STOCK;
    return stock ? clv_grain_reach(grain, runner->world->shapes) : 0;
}

/* The first of the grains that is behind a plane or outside a tube that holds it, or NULL. */
static const clv_grain *first_beyond(const clv_runner *runner, size_t index, const clv_grain *grains,
                                     size_t count) {
    const clv_wall_progress *progress = &runner->state.walls[index];
    if (!progress->stands) {
        return NULL;
    }
    const clv_wall *wall = clv_runner_wall(runner, index);
    bool holds = runner->network->stages[progress->added_by].holds && !progress->has_moved;
    clv_wall_pose pose = clv_runner_wall_pose(runner, index);
    clv_vec3 axis = clv_rotate(pose.turn, wall->axis);
    for (size_t i = 0; i < count && (holds || wall->kind == CLV_WALL_PLANE); i++) {
        clv_vec3 place = clv_sub(clv_place_in_cell(runner, &grains[i]), pose.origin);
        double depth = holds ? clv_length(clv_cross(place, axis)) - wall->radius : -clv_dot(place, axis);
        if (!grains[i].fixed && depth > allowed_depth(runner, &grains[i])) {
            return &grains[i];
        }
    }
    return NULL;
}

bool clv_check_places(const clv_runner *runner, const clv_grain *grains, size_t count, clv_error *error) {
    for (size_t i = 0; i < runner->network->wall_count; i++) {
        const clv_grain *grain = first_beyond(runner, i, grains, count);
        if (grain) {
            return clv_refuse(error, "a grain at [%.3g, %.3g, %.3g] m is on the wrong side of the wall '%s'",
                              grain->position.x, grain->position.y, grain->position.z,
                              runner->network->walls[i].string);
        }
    }
    return true;
}

/* Contacts can only take energy out. The allowance covers what soft grains store and hard ones are pushed
 * apart by. Under Rönkkö's law grains start deep inside each other, and that energy is theirs to use, as is
 * that which bonds and bridges lock in. */
static bool check_energy(const clv_runner *runner, clv_error *error) {
    const clv_books *books = &runner->state.books;
    double weight = runner->motion.mass * clv_length(runner->world->gravity);
    double given_j = fmax(0, runner->activity.wall_work_j - books->opening.wall_work_j);
    given_j += fmax(0, runner->activity.wrapping_j - books->opening.wrapping_j);
    given_j += fmax(0, runner->activity.water_work_j - books->opening.water_work_j);
    if (runner->world->dem.law == CLV_LAW_RONKKO || clv_soil_is_cohesive(&runner->world->soil)) {
        given_j += books->opening.elastic_j;
    }
    double held_j = clv_mechanical_energy(runner);
    double allowance_j = ENERGY_ALLOWANCE * (books->largest_j + given_j + weight * runner->world->size_mean);
    return weight == 0 || !(held_j > books->supplied_j + given_j + allowance_j) ||
           clv_fail(error, "the run blew up: the grains hold %.3g J, and were given %.3g J", held_j,
                    books->supplied_j + given_j);
}

bool clv_check_health(const clv_runner *runner, clv_error *error) {
    const clv_snapshot *snapshot = &runner->snapshot;
    size_t expected = runner->state.grains_added - runner->state.grains_sunk;
    if (snapshot->grain_count != expected) {
        return clv_fail(error, "%zu of %zu grains are left", snapshot->grain_count, expected);
    }
    if (!clv_check_water(runner, error) || !check_energy(runner, error)) {
        return false;
    }
    for (const clv_grain *grain = snapshot->grains; grain < snapshot->grains + snapshot->grain_count;
         grain++) {
        if (!isfinite(clv_length(grain->position) + clv_length(grain->velocity) + clv_length(grain->spin))) {
            return clv_fail(error, "the run blew up: the state of grain %llu is no longer finite",
                            (unsigned long long)grain->id);
        }
    }
    for (size_t i = 0; i < runner->network->wall_count; i++) {
        const clv_grain *grain = first_beyond(runner, i, snapshot->grains, snapshot->grain_count);
        if (grain) {
            return clv_fail(error, "grain %llu was lost through the wall '%s'", (unsigned long long)grain->id,
                            runner->network->walls[i].string);
        }
    }
    return true;
}

static const char *other_remedy(const clv_runner *runner) {
    if (runner->run->engine == CLV_DEM) {
        return ", or stiffen grains that are too soft for their load";
    }
    for (size_t i = 0; i < runner->world->material_count; i++) {
        if (runner->world->materials[i].restitution > 0.9) {
            return ", or lower the restitution: near 1, crowded hard impacts gain energy at any step";
        }
    }
    return "";
}

void clv_explain_failure(const clv_runner *runner, clv_error *error) {
    double start_elastic_j = runner->state.books.opening.elastic_j;
    if (error->status != CLV_FAILED || strstr(error->message, "out of memory")) {
        return;
    }
    if (clv_starts_with(error->message, "the water")) {
        /* It has a step of its own, and gives its own advice. */
    } else if (runner->world->dem.law != CLV_LAW_RONKKO &&
               start_elastic_j > ENERGY_ALLOWANCE * runner->state.books.largest_j) {
        clv_error_append(error, ". At the start their overlaps held %.3g J: too deep for this stiffness",
                         start_elastic_j);
    } else {
        clv_error_append(error, ". Set %s.dt well below %.3g s%s", clv_engine_names[runner->run->engine],
                         runner->dt, other_remedy(runner));
    }
    clv_error_prefix(error, "after %.4g s of %s, ", (double)runner->state.now.steps * runner->dt,
                     clv_present_stage(runner)->activity);
}
