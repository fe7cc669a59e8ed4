#include "run/whereabouts.h"

#include "shape/apparatus/crowd.h"

/* In sizes, the least from a grain's centre to a wall. A flat grain may lie much nearer than a sphere. */
static const double SPHERE_CLEARANCE = 0.4;
static const double OTHER_CLEARANCE = 0.05;

/* In sizes. Spheres whose cores of this radius touch overlap by a tenth of their size. */
static const double SPHERE_CORE = 0.45;

clv_vec3 clv_place_in_cell(const clv_runner *runner, const clv_grain *grain) {
    const clv_period *period = &runner->world->period;
    return clv_sub(grain->position, clv_periods_beyond(period, period->low, grain->position));
}

/* `place` is in the wall's own frame. */
static bool is_near(const clv_wall *wall, const clv_distance_tree *tree, clv_vec3 place, double distance) {
    if (wall->kind == CLV_WALL_MESH) {
        return clv_is_near(tree, place, distance);
    }
    double along = clv_dot(place, wall->axis);
    if (wall->kind == CLV_WALL_PLANE) {
        return fabs(along) < distance;
    }
    double beyond_ends = fmax(0, fmax(-along, along - wall->length));
    return hypot(clv_length(clv_cross(place, wall->axis)) - wall->radius, beyond_ends) < distance;
}

bool clv_check_clear_of_wall(clv_runner *runner, size_t wall, const clv_grain *grains, size_t count,
                             clv_error *error) {
    if (!runner->state.walls[wall].stands || count == 0 || runner->world->dem.law == CLV_LAW_RONKKO) {
        return true;
    }
    const clv_wall *added = clv_runner_wall(runner, wall);
    clv_distance_tree **tree = &runner->wall_trees[wall];
    if (added->mesh && !*tree && !clv_distance_tree_create(added->mesh, tree, error)) {
        return false;
    }
    clv_wall_pose pose = clv_runner_wall_pose(runner, wall);
    for (const clv_grain *grain = grains; grain < grains + count; grain++) {
        bool is_sphere = runner->world->shapes[grain->shape].sphere_count == 1;
        double clearance = grain->size * (is_sphere ? SPHERE_CLEARANCE : OTHER_CLEARANCE);
        clv_vec3 place = clv_rotate_back(pose.turn, clv_sub(clv_place_in_cell(runner, grain), pose.origin));
        if (!grain->fixed && is_near(added, *tree, place, clearance)) {
            return clv_refuse(error, "a grain at [%.3g, %.3g, %.3g] m would be inside the wall '%s'",
                              grain->position.x, grain->position.y, grain->position.z,
                              runner->network->walls[wall].string);
        }
    }
    return true;
}

static clv_sphere core_of(const clv_runner *runner, const clv_grain *grain) {
    bool is_sphere = runner->world->shapes[grain->shape].sphere_count == 1;
    return (clv_sphere){grain->position, grain->size * (is_sphere ? SPHERE_CORE : OTHER_CLEARANCE)};
}

bool clv_check_clear_of_images(const clv_runner *runner, const clv_grain *grains, size_t count,
                               clv_error *error) {
    const clv_world *world = runner->world;
    if (!clv_is_periodic(&world->period) || world->dem.law == CLV_LAW_RONKKO) {
        return true;
    }
    clv_crowd moving = {.cell = fmax(2 * world->size_mean, world->size_max / 8),
                        .period = world->period.length};
    clv_crowd fixed = moving;
    bool ok = true;
    for (size_t i = 0; ok && i < runner->snapshot.grain_count; i++) {
        const clv_grain *present = &runner->snapshot.grains[i];
        ok = clv_crowd_add(present->fixed ? &fixed : &moving, core_of(runner, present), error);
    }
    for (const clv_grain *grain = grains; ok && grain < grains + count; grain++) {
        clv_sphere core = core_of(runner, grain);
        if (clv_crowd_touches_image(&moving, core) ||
            (!grain->fixed && clv_crowd_touches_image(&fixed, core))) {
            ok = clv_refuse(
                error,
                "a grain at [%.3g, %.3g, %.3g] m would be inside another across a periodic side; set "
                "the sides further apart, or leave the grain out",
                grain->position.x, grain->position.y, grain->position.z);
        }
        ok = ok && clv_crowd_add(grain->fixed ? &fixed : &moving, core, error);
    }
    clv_crowd_free(&moving);
    clv_crowd_free(&fixed);
    return ok;
}

static double foot_of_wall(const clv_runner *runner, size_t index) {
    const clv_wall *wall = clv_runner_wall(runner, index);
    clv_wall_pose pose = clv_runner_wall_pose(runner, index);
    if (wall->kind == CLV_WALL_PLANE) {
        return clv_rotate(pose.turn, wall->axis).z > 0 ? -INFINITY : INFINITY;
    }
    return pose.origin.z + clv_wall_foot(wall, pose.turn);
}

double clv_lowest_support(const clv_runner *runner) {
    const clv_network *network = runner->network;
    double lowest = INFINITY;
    for (size_t i = 0; i < network->wall_count; i++) {
        lowest = runner->state.walls[i].stands ? fmin(lowest, foot_of_wall(runner, i)) : lowest;
    }
    for (const clv_gauge *gauge = network->gauges; gauge < network->gauges + network->gauge_count; gauge++) {
        if (gauge->kind == CLV_SINK && clv_gauge_is_at_work(gauge, runner->state.stage)) {
            clv_vec3 low, high;
            (void)clv_region_bounds(&gauge->region, &low, &high);
            lowest = fmin(lowest, low.z);
        }
    }
    for (size_t i = 0; i < runner->snapshot.grain_count; i++) {
        const clv_grain *grain = &runner->snapshot.grains[i];
        lowest = grain->fixed ? fmin(lowest, grain->position.z) : lowest;
    }
    return lowest;
}

size_t clv_count_fallen(const clv_runner *runner) {
    const double lowest = clv_lowest_support(runner);
    size_t count = 0;
    for (size_t i = 0; i < runner->snapshot.grain_count; i++) {
        const clv_grain *grain = &runner->snapshot.grains[i];
        count += !grain->fixed && grain->velocity.z < 0 &&
                 grain->position.z + clv_grain_reach(grain, runner->world->shapes) < lowest;
    }
    return count;
}
