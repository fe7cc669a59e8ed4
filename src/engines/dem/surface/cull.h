/* Finds the matches among two sets of features that may touch within some travel. Every feature of one body
 * meets a pack of the other's in a cheap test of their distance, and the few that pass are screened. */
#pragma once

#include "engines/dem/surface/screen.h"
#include "engines/dem/surface/slab.h"

/* So many single features meet a pack at a time. */
enum { CULLED_SINGLES = 32, CULLED_MAX = CULLED_SINGLES * LANES };

typedef struct cull_work {
    screen_frame frame;
    lane skin;
    const solid_sketch *a, *b;
    near_list *list;
    clv_error *error;
} cull_work;

/* Matches of one kind that have passed. */
typedef struct culled_matches {
    uint32_t a[2 * CULLED_MAX + LANES], b[2 * CULLED_MAX + LANES];
    size_t count;
} culled_matches;

static inline lane_choice first_lanes(size_t count) {
    return (1U << (count < LANES ? count : LANES)) - 1;
}

/* Of a corner, a ridge or a facet. */
LANE_INLINE const void *sketch_of(const solid_sketch *sketch, int corner_count, uint32_t feature) {
    return corner_count == 1   ? (const void *)&sketch->corners[feature]
           : corner_count == 2 ? (const void *)&sketch->ridges[feature]
                               : (const void *)&sketch->facets[feature];
}

/* Each of these two notes for some single features which lanes of the pack are near. */
LANE_INLINE void cull_corners(const cull_work *work, bool of_a, feature_span corners, const void *const *pack,
                              lane_choice *near) {
    const screen_frame *frame = &work->frame;
    facet_lanes facet = read_facets(frame, pack, of_a);
    for (int k = 0; k < 4; k++) {
        facet.planes[k].vector = lane3_scale(facet.planes[k].vector, of_a ? frame->size_a : frame->size_b);
    }
    const corner_sketch *sketches = (of_a ? work->a : work->b)->corners;
    for (size_t i = 0; i < corners.count; i++) {
        lane3 at = spread_floats(sketches[corners.items[i]].at);
        lane outside = lane_max(lane_max(height_over(facet.planes[0], at), height_over(facet.planes[1], at)),
                                lane_max(height_over(facet.planes[2], at), height_over(facet.planes[3], at)));
        near[i] = lane_choose(lane_less(outside, work->skin + frame->rounding));
    }
}

/* The lengths of screen_ridges, times the sine and over a's size. A depth may be up to twice the distance. */
LANE_INLINE void cull_ridges(const cull_work *work, feature_span ridges, const void *const *pack,
                             lane_choice *near) {
    const screen_frame *frame = &work->frame;
    const ridge_lanes b = read_ridges_of_b(frame, pack);
    lane per_size = lane_of(1) / frame->size_a;
    lane3 middle = lane3_scale(b.middle, per_size);
    lane half_length = b.half_length * per_size;
    lane rounding = frame->rounding * per_size;
    lane distance = (work->skin + frame->depth_max) * per_size;
    lane3 shrunk_along = lane3_scale(b.along, distance / lane_fma(work->skin, per_size, distance));
    for (size_t i = 0; i < ridges.count; i++) {
        const ridge_sketch *a = &work->a->ridges[ridges.items[i]];
        lane3 along = spread_floats(a->along);
        lane3 apart = lane3_sub(middle, spread_floats(a->middle));
        lane cosine = lane3_dot(along, b.along);
        lane on_a = lane3_dot(apart, along);
        lane on_b = lane3_dot(apart, b.along);
        lane squared_sine = lane_fma(-cosine, cosine, lane_of(1 + screen_rounding)); /* never too small */
        lane past_a =
            lane_fma(-lane_of(a->half_length), squared_sine, lane_size(lane_fma(-cosine, on_b, on_a)));
        lane past_b = lane_fma(-half_length, squared_sine, lane_size(lane_fma(-cosine, on_a, on_b)));
        lane depth = lane_size(lane3_dot(lane3_cross(along, shrunk_along), apart));
        lane length = lane_max(lane_max(past_a, past_b), lane_max(depth, rounding)) - rounding;
        near[i] = lane_choose(lane_less(length * length, distance * distance * squared_sine));
    }
}

/* Moves those that are within the skin to the list. */
LANE_INLINE bool screen_culled(const cull_work *work, match_kind kind, culled_matches *culled) {
    real slacks[2 * CULLED_MAX + LANES];
    uint32_t kept[2 * CULLED_MAX + LANES];
    for (size_t i = culled->count; i % LANES != 0; i++) {
        culled->a[i] = culled->a[0];
        culled->b[i] = culled->b[0];
    }
    for (size_t at = 0; at < culled->count; at += LANES) {
        const void *of_a[LANES];
        const void *of_b[LANES];
        for (size_t k = 0; k < LANES; k++) {
            of_a[k] = sketch_of(work->a, corners_of_a(kind), culled->a[at + k]);
            of_b[k] = sketch_of(work->b, 4 - corners_of_a(kind), culled->b[at + k]);
        }
        lane_store(slacks + at, screen_pack(&work->frame, kind, of_a, of_b).slack);
    }
    size_t count = 0;
    for (uint32_t at = 0; at < culled->count; at += LANES) {
        lane_choice near =
            lane_choose(lane_less(lane_load(slacks + at), work->skin)) & first_lanes(culled->count - at);
        lane_number_chosen(kept + count, at, near);
        count += (size_t)__builtin_popcount(near);
    }
    culled->count = 0;
    if (!near_reserve(work->list, work->list->count + count, work->error)) {
        return false;
    }
    near_list list = *work->list;
    for (size_t i = 0; i < count; i++) {
        near_append(&list, (surface_match){kind, culled->a[kept[i]], culled->b[kept[i]]},
                    (float)slacks[kept[i]]);
    }
    *work->list = list;
    return true;
}

/* Takes up to CULLED_SINGLES corners or ridges of a, or corners of b, and the first pack of `packed`. */
LANE_INLINE void cull_pack(const cull_work *work, match_kind kind, feature_span singles, feature_span packed,
                           culled_matches *culled) {
    bool singles_of_a = kind != FACET_ON_CORNER;
    const void *pack[LANES];
    for (size_t k = 0; k < LANES; k++) {
        pack[k] = sketch_of(singles_of_a ? work->b : work->a, kind == RIDGE_ON_RIDGE ? 2 : 3,
                            packed.items[k < packed.count ? k : 0]);
    }
    lane_choice near[CULLED_SINGLES];
    if (kind == RIDGE_ON_RIDGE) {
        cull_ridges(work, singles, pack, near);
    } else {
        cull_corners(work, singles_of_a, singles, pack, near);
    }
    uint32_t numbers[CULLED_MAX + LANES];
    size_t count = 0;
    for (uint32_t i = 0; i < singles.count; i++) {
        lane_choice chosen = near[i] & first_lanes(packed.count);
        lane_number_chosen(numbers + count, i * LANES, chosen);
        count += (size_t)__builtin_popcount(chosen);
    }
    for (size_t i = 0; i < count; i++) {
        (singles_of_a ? culled->a : culled->b)[culled->count + i] = singles.items[numbers[i] / LANES];
        (singles_of_a ? culled->b : culled->a)[culled->count + i] = packed.items[numbers[i] % LANES];
    }
    culled->count += count;
}

LANE_INLINE bool cull_kind(const cull_work *work, match_kind kind, feature_span singles,
                           feature_span packed) {
    culled_matches culled;
    culled.count = 0;
    for (size_t first = 0; first < singles.count; first += CULLED_SINGLES) {
        size_t left = singles.count - first;
        const feature_span some = {singles.items + first, left < CULLED_SINGLES ? left : CULLED_SINGLES};
        for (size_t at = 0; at < packed.count; at += LANES) {
            cull_pack(work, kind, some, (feature_span){packed.items + at, packed.count - at}, &culled);
            bool is_last = left <= CULLED_SINGLES && at + LANES >= packed.count;
            if ((is_last || culled.count > CULLED_MAX) && !screen_culled(work, kind, &culled)) {
                return false;
            }
        }
    }
    return true;
}

/* Appends the matches to the list. */
static bool cull_slabs(const cull_work *work, const slab_features *a, const slab_features *b) {
    return cull_kind(work, RIDGE_ON_RIDGE, a->ridges, b->ridges) &&
           cull_kind(work, CORNER_ON_FACET, a->corners, b->facets) &&
           cull_kind(work, FACET_ON_CORNER, b->corners, a->facets);
}
