/* The coefficients of the contact law for each pair of materials. kernel/law.h applies them. */
#pragma once

#include "model/world.h"

/* With the contact radius a (1 under the linear law) and the reduced mass m, a stiffness is its coefficient
 * times a, and a dashpot is its coefficient times sqrt(a m). */
typedef struct dem_pair_law {
    double normal_stiffness, sliding_stiffness;
    double normal_damping, sliding_damping;
    double friction, rolling_friction;
} dem_pair_law;

typedef struct dem_laws {
    dem_pair_law *on_grain, *on_wall; /* at [the grain's material * count + the other's] */
    size_t count;
    bool hertz;
    double repulsion; /* 1/s^2 under Ronkko's law, which has none of those coefficients; else 0 */
    bool rolling;     /* whether any pair resists it */
} dem_laws;

/* The lowest restitution that a contact which never pulls can give: exp(-2), at critical damping. */
#define DEM_RESTITUTION_MIN 0.1353352832366127

/* The share of critical damping at which a bounce has this restitution; at most 1. */
double clv_dem_damping_ratio(double restitution);

bool clv_dem_laws_create(const clv_world *world, dem_laws *laws, clv_error *error);
void clv_dem_laws_free(dem_laws *laws);
