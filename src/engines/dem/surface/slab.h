/* Along any direction, two grains can touch only in the slab where their extents overlap. A good direction
 * makes that slab thin, so that few features reach into it. */
#pragma once

#include <string.h>

#include "engines/dem/kernel/lanes.h"
#include "engines/dem/surface/near.h"

/* Over a grain's size. It covers the rounding of heights in single precision. */
static const double height_rounding = 2e-6;

/* Some of a solid's features, by number. */
typedef struct feature_span {
    uint32_t *items;
    size_t count;
} feature_span;

/* The three spans lie one after the other. */
typedef struct slab_features {
    feature_span corners, ridges, facets;
} slab_features;

LANE_INLINE lane corner_heights(const dem_solid *solid, size_t first, lane3 direction) {
    const float *x = solid->outline + solid_outline_place(first);
    const lane3 corners = {lane_load_floats(x), lane_load_floats(x + SOLID_PACK),
                           lane_load_floats(x + 2 * (size_t)SOLID_PACK)};
    return lane3_dot(corners, direction);
}

static double greatest_height(const dem_solid *solid, clv_vec3 direction) {
    const lane3 along = lane3_of(direction);
    lane greatest = lane_of(-INFINITY);
    for (size_t first = 0; first < solid->corner_count; first += LANES) {
        greatest = lane_max(greatest, corner_heights(solid, first, along));
    }
    return lane_largest(greatest, -INFINITY);
}

/* Needs room for LANES more than it finds. */
static feature_span corners_above(const dem_solid *solid, clv_vec3 direction, double level, uint32_t *room) {
    const lane3 along = lane3_of(direction);
    size_t count = 0;
    for (uint32_t first = 0; first < solid->corner_count; first += LANES) {
        lane_choice above = lane_choose(lane_less(lane_of(level), corner_heights(solid, first, along)));
        lane_number_chosen(room + count, first, above);
        count += (size_t)__builtin_popcount(above);
    }
    while (count > 0 && room[count - 1] >= solid->corner_count) {
        count--;
    }
    return (feature_span){room, count};
}

static clv_vec3 outermost(const dem_solid *solid, clv_vec3 direction) {
    const lane3 along = lane3_of(direction);
    const lane greatest = lane_of(greatest_height(solid, direction));
    for (size_t first = 0; first < solid->corner_count; first += LANES) {
        lane_choice lower = lane_choose(lane_less(corner_heights(solid, first, along), greatest));
        size_t k = (size_t)__builtin_ctz(~lower);
        if (k < LANES) {
            const float *x = solid->outline + solid_outline_place(first + k);
            return (clv_vec3){x[0], x[SOLID_PACK], x[2 * (size_t)SOLID_PACK]};
        }
    }
    return solid->corners[0].at;
}

/* From a's outermost point against the direction to b's outermost point along it. */
static clv_vec3 overlap_vector(const surface_pair_frame *pair_frame, clv_vec3 direction) {
    clv_vec3 of_a = outermost(pair_frame->a, direction_into_a(pair_frame, clv_scale(direction, -1)));
    clv_vec3 of_b = outermost(pair_frame->b, direction);
    return clv_sub(clv_scale(of_b, pair_frame->size_b), point_from_a(pair_frame, of_a));
}

/* Improves the list's direction, and returns how far the two grains overlap along it. That is at least the
 * depth of any contact, and if negative, minus a distance that they must travel before they touch.
 *
 * It is subgradient descent over the unit sphere. Each call goes on from the best direction of the last, and
 * a contact's normal is usually the best already. */
static double least_overlap(const surface_pair_frame *pair_frame, near_list *list) {
    clv_vec3 direction = list->direction;
    double step = 1 / (pair_frame->size_a + pair_frame->size_b);
    double least = INFINITY;
    for (int round = 0; round < 4 && fabs(least) > pair_frame->depth_max; round++) {
        clv_vec3 gradient = overlap_vector(pair_frame, direction);
        double overlap = clv_dot(gradient, direction);
        if (overlap < least) {
            least = overlap;
            list->direction = direction;
        } else {
            step /= 2;
        }
        clv_vec3 tangential = clv_add_scaled(gradient, direction, -overlap);
        direction = clv_normalise(clv_add_scaled(direction, tangential, -step));
    }
    return least + height_rounding * (pair_frame->size_a + pair_frame->size_b);
}

static inline size_t mark_words(const dem_solid *solid) {
    return ((size_t)solid->ridge_count + solid->facet_count) / 64 + 1;
}

/* Takes the features that have a corner above `level` along the direction, in the grain frame. */
static slab_features features_above(const dem_solid *solid, clv_vec3 direction, double level, uint64_t *marks,
                                    uint32_t *room) {
    slab_features found = {.corners = corners_above(solid, direction, level - height_rounding, room)};
    memset(marks, 0, mark_words(solid) * sizeof *marks);
    for (size_t i = 0; i < found.corners.count; i++) {
        uint32_t corner = found.corners.items[i];
        __builtin_prefetch(&solid->corners[corner]);
        __builtin_prefetch(solid->corners[corner].fan[SOLID_FAN - 1]);
        for (uint32_t k = solid->first_adjoining[corner]; k < solid->first_adjoining[corner + 1]; k++) {
            marks[solid->adjoining[k] / 64] |= UINT64_C(1) << solid->adjoining[k] % 64;
        }
    }
    uint32_t *next = found.ridges.items = room + found.corners.count;
    for (size_t word = 0; word < mark_words(solid); word++) {
        for (uint64_t bits = marks[word]; bits != 0; bits &= bits - 1) {
            uint32_t feature = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits);
            bool is_ridge = feature < solid->ridge_count;
            found.ridges.count += is_ridge;
            *next++ = is_ridge ? feature : feature - solid->ridge_count;
        }
    }
    found.facets.items = found.ridges.items + found.ridges.count;
    found.facets.count = (size_t)(next - found.facets.items);
    for (size_t i = 0; i < found.ridges.count; i++) {
        __builtin_prefetch(&solid->ridges[found.ridges.items[i]]);
        __builtin_prefetch(solid->ridges[found.ridges.items[i]].wings);
    }
    for (size_t i = 0; i < found.facets.count; i++) {
        __builtin_prefetch(&solid->facets[found.facets.items[i]]);
    }
    return found;
}
