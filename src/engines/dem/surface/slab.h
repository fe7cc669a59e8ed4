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

LANE_INLINE real lane_least(lane a) {
#ifdef DEM_LANES_AVX2
    __m128 least = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    least = _mm_min_ps(least, _mm_movehl_ps(least, least));
    return _mm_cvtss_f32(_mm_min_ss(least, _mm_movehdup_ps(least)));
#else
    return a;
#endif
}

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
    return -lane_least(-greatest);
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
    lane greatest = lane_of(-INFINITY);
    lane best_first = lane_of(0);
    lane this_first = lane_of(0);
    for (size_t first = 0; first < solid->corner_count; first += LANES) {
        lane heights = corner_heights(solid, first, along);
        best_first = lane_max(best_first, lane_where(lane_less(greatest, heights), this_first));
        greatest = lane_max(greatest, heights);
        this_first += lane_of(LANES);
    }
    lane_choice lower = lane_choose(lane_less(greatest, lane_of(-lane_least(-greatest))));
    size_t k = (size_t)__builtin_ctz(~lower) % LANES;
    real firsts[LANES];
    lane_store(firsts, best_first);
    const float *x = solid->outline + solid_outline_place((size_t)firsts[k] + k);
    return (clv_vec3){x[0], x[SOLID_PACK], x[2 * (size_t)SOLID_PACK]};
}

/* From a's outermost point against the direction to b's outermost point along it. */
static clv_vec3 overlap_vector(const surface_pair_frame *pair_frame, clv_vec3 direction) {
    clv_vec3 of_a = outermost(pair_frame->a, direction_into_a(pair_frame, clv_scale(direction, -1)));
    clv_vec3 of_b = outermost(pair_frame->b, direction);
    return clv_sub(clv_scale(of_b, pair_frame->size_b), point_from_a(pair_frame, of_a));
}

/* The point nearest the origin on the way from `start` to `end`. */
static inline clv_vec3 nearest_between(clv_vec3 start, clv_vec3 end) {
    clv_vec3 span = clv_sub(end, start);
    double way = -clv_dot(start, span) / (clv_dot(span, span) + 1e-100);
    return clv_add_scaled(start, span, surface_max(0, surface_min(way, 1)));
}

/* The same in a triangle, unless it is on the side opposite `newest`. */
static clv_vec3 nearest_among(clv_vec3 newest, clv_vec3 one, clv_vec3 other) {
    clv_vec3 normal = clv_cross(clv_sub(one, newest), clv_sub(other, newest));
    if (clv_dot(normal, clv_cross(newest, one)) > 0 && clv_dot(normal, clv_cross(one, other)) > 0 &&
        clv_dot(normal, clv_cross(other, newest)) > 0) {
        return clv_scale(normal, clv_dot(normal, newest) / clv_dot(normal, normal));
    }
    one = nearest_between(newest, one);
    other = nearest_between(newest, other);
    return clv_dot(one, one) < clv_dot(other, other) ? one : other;
}

/* Improves the list's direction, and returns how far the two grains overlap along it. That is at least the
 * depth of any contact, and if negative, minus a distance that they must travel before they touch.
 *
 * The grains are drawn apart along the last direction until their hulls are clear of each other. The shortest
 * way between those is the new one. It is found as by Gilbert, Johnson and Keerthi (1988), in a triangle of
 * the best point so far and the last two outermost ones. A contact's normal is usually the best already. */
static double least_overlap(const surface_pair_frame *pair_frame, near_list *list) {
    clv_vec3 outer = overlap_vector(pair_frame, list->direction);
    double least = clv_dot(outer, list->direction);
    const clv_vec3 drawn = clv_scale(list->direction, 2 * surface_max(least, 0) + 0.01 * pair_frame->size);
    clv_vec3 nearest = clv_sub(outer, drawn);
    clv_vec3 last = nearest;
    for (int round = 0; round < 6 && fabs(least) > pair_frame->depth_max; round++) {
        clv_vec3 direction = clv_normalise(clv_scale(nearest, -1));
        outer = overlap_vector(pair_frame, direction);
        double overlap = clv_dot(outer, direction);
        if (overlap < least && clv_dot(direction, direction) > 0.5) {
            least = overlap;
            list->direction = direction;
        }
        const clv_vec3 newest = clv_sub(outer, drawn);
        if (clv_dot(clv_sub(newest, nearest), direction) < 0.5 * fabs(least) + 1e-3 * pair_frame->size) {
            break;
        }
        nearest = nearest_among(newest, nearest, last);
        last = newest;
    }
    return least + height_rounding * (pair_frame->size_a + pair_frame->size_b);
}

static inline size_t mark_words(const dem_solid *solid) {
    return ((size_t)solid->ridge_count + solid->facet_count) / 64 + 1;
}

/* Always inlined, because a compiler may drop the call to a function that only prefetches. */
LANE_INLINE void fetch_corners(const dem_solid *solid, feature_span corners) {
    for (const uint32_t *corner = corners.items; corner < corners.items + corners.count; corner++) {
        __builtin_prefetch(&solid->adjoining[solid->first_adjoining[*corner]]);
        __builtin_prefetch(&solid->adjoining[solid->first_adjoining[*corner + 1]]);
        __builtin_prefetch(&solid->sketch.corners[*corner]);
    }
}

/* Takes the features that have one of these corners, into the room that follows them. */
static slab_features features_at(const dem_solid *solid, feature_span corners, uint64_t *marks) {
    slab_features found = {.corners = corners};
    memset(marks, 0, mark_words(solid) * sizeof *marks);
    for (size_t i = 0; i < found.corners.count; i++) {
        uint32_t corner = found.corners.items[i];
        __builtin_prefetch(solid->sketch.corners[corner].fan[SOLID_FAN - 1]);
        for (uint32_t k = solid->first_adjoining[corner]; k < solid->first_adjoining[corner + 1]; k++) {
            marks[solid->adjoining[k] / 64] |= UINT64_C(1) << solid->adjoining[k] % 64;
        }
    }
    uint32_t *next = found.ridges.items = corners.items + corners.count;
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
        __builtin_prefetch(&solid->sketch.ridges[found.ridges.items[i]]);
    }
    for (size_t i = 0; i < found.facets.count; i++) {
        __builtin_prefetch(&solid->sketch.facets[found.facets.items[i]]);
    }
    return found;
}
