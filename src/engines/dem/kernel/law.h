/* The contact law, between two grains and on a wall alike: a normal spring and dashpot that never pull, and
 * two sliders, for friction and for rolling resistance. */
#pragma once

#include "engines/dem/kernel/lanes.h"

/* A dem_pair_law in each lane. */
typedef struct lane_law {
    lane normal_stiffness, sliding_stiffness;
    lane normal_damping, sliding_damping;
    lane friction, rolling_friction;
} lane_law;

typedef struct normal_response {
    lane force;   /* N, with damping */
    lane elastic; /* N, without */
    lane energy;  /* J */
    lane sliding_stiffness, sliding_damping;
} normal_response;

/* Hertz with the damping of Tsuji, Tanaka and Ishida (1992), or a linear spring and dashpot. */
LANE_INLINE normal_response press(const lane_law *law, bool hertz, lane overlap, lane radius, lane mass,
                                  lane approach_speed) {
    lane contact_radius = hertz ? lane_sqrt(radius * overlap) : lane_of(1);
    lane dashpot_scale = lane_sqrt(contact_radius * mass);
    lane elastic = lane_of(hertz ? 2.0 / 3 : 1) * law->normal_stiffness * contact_radius * overlap;
    lane damped = lane_fma(law->normal_damping * dashpot_scale, approach_speed, elastic);
    return (normal_response){
        .force = lane_max(lane_of(0), damped),
        .elastic = elastic,
        .energy = lane_of(hertz ? 2.0 / 5 : 0.5) * elastic * overlap,
        .sliding_stiffness = law->sliding_stiffness * contact_radius,
        .sliding_damping = law->sliding_damping * dashpot_scale,
    };
}

/* Equation (22) of Ronkko et al.: the force is `strength` (reach^2 - d^2) / d at the distance d between the
 * centres. It has no dashpot and no friction. */
static inline normal_response repel(lane strength, lane reach, lane overlap) {
    real shares[LANES];
    lane share = lane_min(overlap / reach, lane_of(1 - 1e-6));
    lane force = strength * reach * share * (lane_of(2) - share) / (lane_of(1) - share);
    lane_store(shares, share);
    for (int k = 0; k < LANES; k++) {
        double x = shares[k];
        shares[k] = (real)(x * x / 2 - x - log1p(-x));
    }
    return (normal_response){
        .force = force, .elastic = force, .energy = strength * reach * reach * lane_load(shares)};
}

/* Carries a spring along with the pair: round the normal by `twist` radians, and into the tangent plane. */
LANE_INLINE lane3 follow_pair(lane3 stretch, lane3 normal, lane twist) {
    stretch = lane3_add_scaled(stretch, lane3_cross(normal, stretch), twist);
    return lane3_add_scaled(stretch, normal, -lane3_dot(stretch, normal));
}

typedef struct slider_response {
    lane3 force;
    lane3 stretch;
    lane energy;
    lane held; /* the share of the trial force that the limit allows; below 1 while it slips */
} slider_response;

LANE_INLINE lane share_within(lane size, lane limit) {
    return lane_min(limit / (size + LANE_TINY), lane_of(1));
}

/* What a slider would do if it could not slip. */
typedef struct slider_trial {
    lane3 stretch, force;
    lane length, strength; /* of those two */
} slider_trial;

/* A slider is a spring and a dashpot in series with friction (Cundall and Strack 1979). */
LANE_INLINE slider_trial try_sticking(const normal_response *contact, lane3 stretch, lane3 velocity,
                                      lane dt) {
    stretch = lane3_add_scaled(stretch, velocity, dt);
    lane3 spring = lane3_scale(stretch, -contact->sliding_stiffness);
    lane3 force = lane3_add_scaled(spring, velocity, -contact->sliding_damping);
    return (slider_trial){stretch, force, lane_sqrt(lane3_dot(stretch, stretch)),
                          lane_sqrt(lane3_dot(force, force))};
}

/* Slip shortens the spring to what the limit can hold, so that the dashpot never winds it up. */
LANE_INLINE slider_response slip_beyond(const normal_response *contact, const slider_trial *trial,
                                        lane limit) {
    lane stiffness = contact->sliding_stiffness;
    lane kept = share_within(stiffness * trial->length, limit);
    lane held = share_within(trial->strength, limit);
    lane length = trial->length * kept;
    return (slider_response){
        .force = lane3_scale(trial->force, held),
        .stretch = lane3_scale(trial->stretch, kept),
        .energy = lane_of(0.5) * stiffness * length * length,
        .held = held,
    };
}
