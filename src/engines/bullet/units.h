/* The shim's units in SI: a typical grain's size and mass, and the time step. */
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "shim/adapter/shim.h"

typedef struct clv_bullet_units {
    double length, mass, time;
    double speed, force, energy;
} clv_bullet_units;

static inline clv_shim_vec clv_to_shim(clv_vec3 v, double unit) {
    return (clv_shim_vec){v.x / unit, v.y / unit, v.z / unit};
}

static inline clv_vec3 clv_from_shim(clv_shim_vec v, double unit) {
    return (clv_vec3){v.x * unit, v.y * unit, v.z * unit};
}

static inline clv_quat clv_turn_from_shim(const clv_shim_motion *motion) {
    const double *q = motion->orientation;
    return (clv_quat){q[0], q[1], q[2], q[3]};
}

static inline bool clv_shim_succeeded(clv_shim_status status, clv_error *error) {
    if (status == CLV_SHIM_DIVERGED) {
        return clv_fail(error, "Bullet became unstable: a grain's speed has no bound");
    }
    return status == CLV_SHIM_OK || clv_out_of_memory(error);
}
