/* The list of particles. */
#pragma once

#include "water/state.h"

/* Where the water that is there fills more of the space than this, no more is put. */
#define WATER_DROWNED 0.6

/* The point's image in the periodic cell. */
static inline clv_vec3 water_wrap(const clv_water *water, clv_vec3 point) {
    return clv_sub(point,
                   clv_periods_beyond(&water->world->periodic_cell, water->world->periodic_cell.low, point));
}

/* A new particle is counted once its mass is settled, with all from `first` on. */
bool clv_water_append(clv_water *water, clv_vec3 position, clv_vec3 velocity, double mass, clv_error *error);
void clv_water_account_arrivals(clv_water *water, size_t first);

/* Moves a new particle out of the walls' springs, which would otherwise throw it. */
void clv_water_stand_off(const clv_water *water, water_particle *particle, const water_clearance *clearance);

/* Forgets the particles that have no mass. */
void clv_water_compact(clv_water *water);
