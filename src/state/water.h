/* The free water at one moment of a run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

/* One particle of the water. */
typedef struct clv_drop {
    uint64_t id;
    double mass;
    clv_vec3 position, velocity;
    double pressure; /* Pa */
    double density;  /* kg/m^3 of the water itself, without the grains among it */
} clv_drop;

/* Kilograms since the run began. What was added is free, absorbed or has left. */
typedef struct clv_water_ledger {
    double added, absorbed, left;
} clv_water_ledger;

/* The water's energy balance, in joules. All but the first two are sums since the run began, each from its
 * own forces, so their balance is a check of the run. */
typedef struct clv_water_energy {
    double kinetic;
    double elastic;    /* in its compression, and against the walls */
    double dissipated; /* by viscosity, drag and damping */
    double grain_work; /* done on the grains */
    double gravity_work, wall_work;
    double brought; /* by water that came, less what left or was absorbed */
} clv_water_energy;

static inline double clv_water_energy_error(const clv_water_energy *energy) {
    return energy->kinetic + energy->elastic + energy->dissipated + energy->grain_work -
           (energy->gravity_work + energy->wall_work + energy->brought);
}

typedef struct clv_water_view {
    clv_drop *drops; /* in id order */
    size_t count, capacity;
    double spacing; /* 0 in a run without water */
    double mass;
    clv_water_ledger ledger;
    clv_water_energy energy;
} clv_water_view;
