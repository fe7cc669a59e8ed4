/* The repulsion of Ronkko et al., their equation (22), which has no dashpot and no friction. With the sum of
 * the radii L and the distance d between the centres, the force is 2 c m (L^2 - d^2) / d. The one constant is
 * c, in 1/s^2. Since m is the reduced mass, the paper's coefficient between equal grains doubles on a fixed
 * one, as it does there. A wall acts as a fixed point. */
#pragma once

#include "engines/dem/laws/normal_force.h"

LANE_INLINE normal_response normal_ronkko(const double *constants, const lane_coefficients *pair,
                                          const normal_contact *contact) {
    (void)pair;
    real shares[LANES];
    lane strength = lane_of(2 * constants[0]) * contact->mass;
    lane reach = contact->radius_sum;
    lane share = lane_min(contact->overlap / reach, lane_of(1 - 1e-6));
    lane force = strength * reach * share * (lane_of(2) - share) / (lane_of(1) - share);
    lane_store(shares, share);
    for (int k = 0; k < LANES; k++) {
        double x = shares[k];
        shares[k] = (real)(x * x / 2 - x - log1p(-x));
    }
    return (normal_response){
        .force = force, .elastic = force, .energy = strength * reach * reach * lane_load(shares)};
}

/* That of a light contact, which gives the paper's time step. Deep overlaps stiffen without bound. */
static double ronkko_frequency(const double *constants) {
    return 2 * sqrt(constants[0]);
}

static void ronkko_describe_stiffness(const clv_model *model, clv_text *text) {
    clv_text_printf(text, "%g /s^2", model->engine_options.dem.constants[0]);
}

static const dem_contact_law ronkko_law = {
    .constants = {{CLV_KEY_DEM_REPULSION, "1/s^2", .is_stiffness = true}},
    .takes = "the ronkko law takes dem.repulsion",
    .traits = {.interpenetrating = true, .frictionless = true},
    .spheres_only = true,
    .dry_only = true,
    .approximation =
        "The ronkko law only repels: it ignores the materials' friction, restitution and moduli.",
    .frequency = ronkko_frequency,
    .ball_phase_per_step = 0.2,
    .describe_stiffness = ronkko_describe_stiffness,
};
