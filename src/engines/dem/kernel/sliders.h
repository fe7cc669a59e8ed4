/* Coulomb friction and rolling resistance, which all contact laws share. Each is a slider: a spring with a
 * history and a dashpot, which slip when their force passes a limit in proportion to the normal force. */
#pragma once

#include "engines/dem/laws/normal_force.h"

/* Carries a spring along with the pair: round the normal by `twist` radians, and into the tangent plane. */
LANE_INLINE lane3 follow_pair(lane3 stretch, lane3 normal, lane twist) {
    stretch = lane3_add_scaled(stretch, lane3_cross(normal, stretch), twist);
    return lane3_add_scaled(stretch, normal, -lane3_dot(stretch, normal));
}

typedef struct slider_response {
    lane3 force;
    lane3 stretch;
    lane energy;
    lane stick_share; /* the share of the trial force that the limit allows; below 1 while it slips */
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
    lane stick_share = share_within(trial->strength, limit);
    lane length = trial->length * kept;
    return (slider_response){
        .force = lane3_scale(trial->force, stick_share),
        .stretch = lane3_scale(trial->stretch, kept),
        .energy = lane_of(0.5) * stiffness * length * length,
        .stick_share = stick_share,
    };
}
