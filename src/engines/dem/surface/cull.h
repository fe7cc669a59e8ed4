/* Cheap tests of one feature against a pack of others, which spare most matches the full probe. They may let
 * too many through, but never too few. Lengths are in metres from a point near the grain, so that single
 * precision is enough on a large wall too. */
#pragma once

#include "engines/dem/surface/slab.h"

/* What a match must meet to have a chance of touching before the list expires. */
typedef struct cull_limits {
    lane distance; /* between the features */
    lane depth;    /* by which they may have passed each other: see travel_from_depth */
    lane slope;
} cull_limits;

typedef struct pack_vectors {
    real x[LANES], y[LANES], z[LANES];
} pack_vectors;

typedef struct facet_pack {
    pack_vectors centre, normal;
    real radius[LANES];
} facet_pack;

typedef struct ridge_pack {
    pack_vectors middle, along, wings[2];
    real half_length[LANES];
} ridge_pack;

LANE_INLINE void pack_set(pack_vectors *vectors, size_t k, clv_vec3 a) {
    vectors->x[k] = (real)a.x;
    vectors->y[k] = (real)a.y;
    vectors->z[k] = (real)a.z;
}

LANE_INLINE lane3 pack_load(const pack_vectors *vectors) {
    return (lane3){lane_load(vectors->x), lane_load(vectors->y), lane_load(vectors->z)};
}

/* Spare lanes, and triangles without area, get a radius that fails every test. */
static void pack_facets(const dem_solid *solid, double size, clv_vec3 origin, feature_span facets,
                        facet_pack *packs) {
    for (size_t i = 0; i < lane_packs(facets.count) * LANES; i++) {
        const solid_facet *facet = &solid->facets[facets.items[i < facets.count ? i : 0]];
        facet_pack *pack = &packs[i / LANES];
        pack_set(&pack->centre, i % LANES, clv_sub(clv_scale(facet->centre, size), origin));
        pack_set(&pack->normal, i % LANES, facet->normal);
        pack->radius[i % LANES] = i < facets.count && facet->radius > 0 ? (real)(size * facet->radius) : NAN;
    }
}

static void pack_ridges(const dem_solid *solid, double size, clv_vec3 origin, feature_span ridges,
                        ridge_pack *packs) {
    for (size_t i = 0; i < lane_packs(ridges.count) * LANES; i++) {
        const solid_ridge *ridge = &solid->ridges[ridges.items[i < ridges.count ? i : 0]];
        ridge_pack *pack = &packs[i / LANES];
        pack_set(&pack->middle, i % LANES, clv_sub(clv_scale(ridge->middle, size), origin));
        pack_set(&pack->along, i % LANES, ridge->along);
        pack_set(&pack->wings[0], i % LANES, ridge->wings[0]);
        pack_set(&pack->wings[1], i % LANES, ridge->wings[1]);
        pack->half_length[i % LANES] = i < ridges.count ? (real)(size * ridge->half_length) : NAN;
    }
}

LANE_INLINE lane lane_size(lane a) {
    return lane_max(a, -a);
}

LANE_INLINE lane_choice choose_less(lane a, lane b) {
    return lane_choose(lane_less(a, b));
}

/* What rounding may take from a length that is worked out from one of this size. */
LANE_INLINE lane rounding_of(lane length) {
    return lane_of(1e-5) * length;
}

/* A corner with its spokes, in the frame of the facets. */
typedef struct placed_tip {
    lane3 at;
    lane3 fan[SOLID_FAN];
} placed_tip;

LANE_INLINE lane_choice cull_facets(const placed_tip *tip, const facet_pack *pack, cull_limits limits) {
    lane3 apart = lane3_sub(tip->at, pack_load(&pack->centre));
    lane3 normal = pack_load(&pack->normal);
    lane radius = lane_load(pack->radius);
    lane depth = limits.depth + rounding_of(radius);
    lane height = lane3_dot(apart, normal);
    lane least_rise = lane_of(1);
    for (int k = 0; k < SOLID_FAN; k++) {
        least_rise = lane_min(least_rise, lane3_dot(tip->fan[k], normal));
    }
    return choose_less(lane3_dot(apart, apart), (radius + depth) * (radius + depth)) &
           choose_less(height, limits.distance + rounding_of(radius)) & choose_less(-height, depth) &
           choose_less(-least_rise, limits.slope);
}

typedef struct placed_crest {
    lane3 middle, along, wings[2];
    lane half_length;
} placed_crest;

/* The slope of two ridges times the sine between them, for the better sign of their normal. */
LANE_INLINE lane least_slope(const placed_crest *ridge, const ridge_pack *pack, lane3 across) {
    lane high = lane_of(-1);
    lane low = lane_of(1);
    for (int k = 0; k < 2; k++) {
        lane own = -lane3_dot(across, ridge->wings[k]);
        lane others = lane3_dot(across, pack_load(&pack->wings[k]));
        high = lane_max(high, lane_max(own, others));
        low = lane_min(low, lane_min(own, others));
    }
    return lane_min(high, -low);
}

/* The lengths of probe.h, times the sine, so that nothing is divided by it. */
LANE_INLINE lane_choice cull_ridges(const placed_crest *ridge, const ridge_pack *pack, cull_limits limits) {
    lane3 apart = lane3_sub(pack_load(&pack->middle), ridge->middle);
    lane3 along = pack_load(&pack->along);
    lane half_length = lane_load(pack->half_length);
    lane reach = ridge->half_length + half_length + limits.depth;
    reach += rounding_of(reach);
    lane3 across = lane3_cross(ridge->along, along);
    lane squared_sine = lane3_dot(across, across);
    lane3 sideways = lane3_cross(across, apart);
    lane past_own = lane_size(lane3_dot(sideways, along)) - ridge->half_length * squared_sine;
    lane past_other = lane_size(lane3_dot(sideways, ridge->along)) - half_length * squared_sine;
    lane sine = lane_sqrt(squared_sine);
    return choose_less(lane3_dot(apart, apart), reach * reach) &
           choose_less(least_slope(ridge, pack, across), limits.slope) &
           choose_less(lane_size(lane3_dot(across, apart)),
                       lane_fma(limits.depth, sine, rounding_of(reach))) &
           choose_less(lane_max(past_own, past_other), lane_fma(limits.distance, sine, rounding_of(reach)));
}
