/* Damping: each step first takes a share of every velocity and spin, as equation (21) of Ronkko et al. does.
 * The drag's work is its impulse times the mean of the velocities before and after the step. */
#pragma once

#include "engines/dem/kernel/ball_walls.h"
#include "engines/dem/wet/exchange.h"

/* Slows a momentum that the step will also raise by `gain`. Returns the drag's work. */
static inline double slow_down(clv_vec3 *momentum, clv_vec3 velocity, clv_vec3 gain, double share) {
    clv_vec3 loss = clv_scale(*momentum, share);
    clv_vec3 mean = clv_add_scaled(*momentum, clv_sub(gain, loss), 0.5);
    *momentum = clv_sub(*momentum, loss);
    return share * clv_dot(velocity, mean);
}

static inline dem_load whole_load(const dem_state *dem, size_t body, const real *row) {
    dem_load load = {row_vector(row), row_vector(row + 4)};
    if (dem->world->soil.in_water) {
        load.force = clv_add(load.force, dem_soil_of(dem, body)->push);
    }
    return load;
}

/* Returns the work. */
static double drag_block(const dem_state *dem, const dem_block *block, const real *loads) {
    double share = dem->damping * dem->dt;
    double work = 0;
    for (size_t i = block->first; i < block->first + block->count; i++, loads += LOAD_WIDTH) {
        dem_motion *motion = &dem->motions[i];
        if (motion->inverse_mass == 0) {
            continue;
        }
        double mass = 1 / motion->inverse_mass;
        const dem_load load = whole_load(dem, i, loads);
        clv_vec3 acceleration = clv_add_scaled(dem->gravity, load.force, motion->inverse_mass);
        work +=
            mass * slow_down(&motion->velocity, motion->velocity, clv_scale(acceleration, dem->dt), share);
        clv_vec3 angular_impulse = clv_scale(load.torque, dem->dt);
        if (dem->round) {
            double inertia = 0.4 * mass * motion->radius * motion->radius;
            work += inertia *
                    slow_down(&motion->spin, motion->spin, clv_scale(angular_impulse, 1 / inertia), share);
        } else {
            work += slow_down(&dem->rotors[i].momentum, motion->spin, angular_impulse, share);
        }
    }
    return work;
}
