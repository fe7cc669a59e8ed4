/* What a law's normal force takes and gives, with one contact in each lane. The function reads nothing else
 * and keeps no state, so any kernel can call it:
 *
 *     LANE_INLINE normal_response normal_NAME(const double *constants, const lane_coefficients *pair,
 *                                             const normal_contact *contact);
 *
 * Spare lanes, and bonded or bridged grains that are apart, come with an overlap of 0. They must get no force
 * and no energy. The energy balance closes only if `energy` is the integral of `elastic` over the overlap. */
#pragma once

#include "engines/dem/kernel/lanes.h"
#include "engines/dem/laws/contact_law.h"

/* A dem_coefficients in each lane. */
typedef struct lane_coefficients {
    lane normal_stiffness, sliding_stiffness;
    lane normal_damping, sliding_damping;
    lane friction, rolling_friction;
} lane_coefficients;

typedef struct normal_contact {
    lane overlap;
    lane approach_speed;
    lane radius, mass; /* both reduced */
    lane radius_sum; /* of the two spheres, where a wall counts as 0; only for a law that is `spheres_only` */
} normal_contact;

typedef struct normal_response {
    lane force;                              /* N, with damping */
    lane elastic;                            /* N, without */
    lane energy;                             /* J */
    lane sliding_stiffness, sliding_damping; /* for friction and rolling resistance */
} normal_response;

/* A spring and a dashpot that never pull. The spring's force is `elastic`, and its energy is `energy_share`
 * times that force times the overlap. With the reduced mass m, a tangent stiffness is its coefficient times
 * `scale`, and a dashpot is its coefficient times sqrt(scale m). */
LANE_INLINE normal_response spring_dashpot(const lane_coefficients *pair, const normal_contact *contact,
                                           lane elastic, double energy_share, lane scale) {
    lane dashpot_scale = lane_sqrt(scale * contact->mass);
    lane damped = lane_fma(pair->normal_damping * dashpot_scale, contact->approach_speed, elastic);
    return (normal_response){
        .force = lane_max(lane_of(0), damped),
        .elastic = elastic,
        .energy = lane_of(energy_share) * elastic * contact->overlap,
        .sliding_stiffness = pair->sliding_stiffness * scale,
        .sliding_damping = pair->sliding_damping * dashpot_scale,
    };
}
