/* Fills a pair's list of near matches. */
#pragma once

#include "base/memory.h"
#include "engines/dem/surface/cull.h"
#include "engines/dem/surface/probe.h"

/* The travel that a list allows for, over the smaller grain's size. A thinner one is a little faster, but
 * this is also how deep a feature that has sunk in over a saddle can still be found. */
static const double skin_share = 0.04;

typedef struct match_search {
    const surface_pair_frame *pair_frame;
    near_list *list;
    near_scratch *scratch;
    double travel, skin;
    clv_error *error;
} match_search;

static bool consider(const match_search *work, match_kind kind, uint32_t a, uint32_t b) {
    const surface_match match = {kind, a, b};
    surface_point unused;
    double slack = surface_probe(work->pair_frame, match, &unused);
    near_list *list = work->list;
    if (slack > work->skin) {
        return true;
    }
    if (!CLV_RESERVE(list->items, list->capacity, list->count + 1, work->error)) {
        return false;
    }
    list->items[list->count++] = (near_match){match, work->travel + slack};
    return true;
}

static cull_limits limits_of(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    double slope = work->skin / pair_frame->lever + pair_frame->slope_per_depth * pair_frame->depth_max;
    return (cull_limits){lane_of(work->skin + pair_frame->depth_max),
                         lane_of(2 * work->skin + pair_frame->depth_max), lane_of(slope)};
}

/* A corner of a in the frame of b, or one of b in the frame of a, measured from a's centre. */
LANE_INLINE placed_tip place_tip(const surface_pair_frame *pair_frame, const solid_corner *corner,
                                 bool of_a) {
    placed_tip tip;
    tip.at = lane3_of(of_a ? clv_scale(direction_from_a(pair_frame, corner->at), pair_frame->size_a)
                           : point_into_a(pair_frame, clv_scale(corner->at, pair_frame->size_b)));
    for (int k = 0; k < SOLID_FAN; k++) {
        const clv_vec3 spoke = {corner->fan[k][0], corner->fan[k][1], corner->fan[k][2]};
        tip.fan[k] =
            lane3_of(of_a ? direction_from_a(pair_frame, spoke) : direction_into_a(pair_frame, spoke));
    }
    return tip;
}

/* Tries a's corners against b's facets, or b's against a's. */
static bool consider_tips(const match_search *work, match_kind kind, feature_span corners,
                          feature_span facets) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    const cull_limits limits = limits_of(work);
    bool of_a = kind == CORNER_ON_FACET;
    facet_pack *packs = (facet_pack *)work->scratch->packs;
    pack_facets(of_a ? pair_frame->b : pair_frame->a, of_a ? pair_frame->size_b : pair_frame->size_a,
                of_a ? pair_frame->centre : (clv_vec3){0}, facets, packs);
    bool done = true;
    for (const uint32_t *own = corners.items; own < corners.items + corners.count; own++) {
        const solid_corner *corner = &(of_a ? pair_frame->a : pair_frame->b)->corners[*own];
        if (!corner->tip) {
            continue;
        }
        const placed_tip tip = place_tip(pair_frame, corner, of_a);
        for (size_t p = 0; p < lane_packs(facets.count); p++) {
            for (lane_choice near = cull_facets(&tip, &packs[p], limits); near != 0; near &= near - 1) {
                uint32_t facet = facets.items[p * LANES + (size_t)__builtin_ctz(near)];
                done = done && consider(work, kind, of_a ? *own : facet, of_a ? facet : *own);
            }
        }
    }
    return done;
}

LANE_INLINE placed_crest place_crest(const surface_pair_frame *pair_frame, const solid_ridge *ridge) {
    return (placed_crest){
        .middle = lane3_of(clv_scale(direction_from_a(pair_frame, ridge->middle), pair_frame->size_a)),
        .along = lane3_of(direction_from_a(pair_frame, ridge->along)),
        .wings = {lane3_of(direction_from_a(pair_frame, ridge->wings[0])),
                  lane3_of(direction_from_a(pair_frame, ridge->wings[1]))},
        .half_length = lane_of(pair_frame->size_a * ridge->half_length),
    };
}

static bool consider_crossings(const match_search *work, feature_span of_a, feature_span of_b) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    const cull_limits limits = limits_of(work);
    ridge_pack *packs = (ridge_pack *)work->scratch->packs;
    pack_ridges(pair_frame->b, pair_frame->size_b, pair_frame->centre, of_b, packs);
    bool done = true;
    for (const uint32_t *own = of_a.items; own < of_a.items + of_a.count; own++) {
        const placed_crest crest = place_crest(pair_frame, &pair_frame->a->ridges[*own]);
        for (size_t p = 0; p < lane_packs(of_b.count); p++) {
            for (lane_choice near = cull_ridges(&crest, &packs[p], limits); near != 0; near &= near - 1) {
                uint32_t other = of_b.items[p * LANES + (size_t)__builtin_ctz(near)];
                done = done && consider(work, RIDGE_ON_RIDGE, *own, other);
            }
        }
    }
    return done;
}

static size_t feature_count(const dem_solid *solid) {
    return (size_t)solid->corner_count + solid->ridge_count + solid->facet_count;
}

static bool consider_slabs(const match_search *work, const slab_features *a, const slab_features *b) {
    near_scratch *scratch = work->scratch;
    size_t pack_count = lane_packs(a->facets.count + b->facets.count + b->ridges.count);
    return CLV_RESERVE(scratch->packs, scratch->pack_capacity, pack_count * sizeof(ridge_pack),
                       work->error) &&
           consider_tips(work, CORNER_ON_FACET, a->corners, b->facets) &&
           consider_tips(work, FACET_ON_CORNER, b->corners, a->facets) &&
           consider_crossings(work, a->ridges, b->ridges);
}

static bool reserve_features(const match_search *work, size_t count) {
    near_scratch *scratch = work->scratch;
    return CLV_RESERVE(scratch->features, scratch->feature_capacity, count + LANES, work->error) &&
           CLV_RESERVE(scratch->marks, scratch->mark_capacity, count / 64 + 1, work->error);
}

static slab_features slab_of(const match_search *work, const dem_solid *solid, clv_vec3 direction,
                             double thickness, uint32_t *room) {
    double level = greatest_height(solid, direction) - thickness;
    return features_above(solid, direction, level, work->scratch->marks, room);
}

static bool list_grains(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    double overlap = least_overlap(pair_frame, work->list);
    if (-overlap > work->skin / 2) {
        work->list->expiry = work->travel - overlap;
        return true;
    }
    if (!reserve_features(work, feature_count(pair_frame->a) + feature_count(pair_frame->b))) {
        return false;
    }
    double thickness = overlap + work->skin + pair_frame->depth_max;
    clv_vec3 up = work->list->direction;
    clv_vec3 down = direction_into_a(pair_frame, clv_scale(up, -1));
    slab_features a =
        slab_of(work, pair_frame->a, down, thickness / pair_frame->size_a, work->scratch->features);
    slab_features b =
        slab_of(work, pair_frame->b, up, thickness / pair_frame->size_b, a.facets.items + a.facets.count);
    return consider_slabs(work, &a, &b);
}

static feature_span name_shared(const dem_mesh_wall *mesh_wall, const clv_triangle_list *near, bool tips,
                                uint32_t *room) {
    feature_span found = {room, 0};
    for (size_t i = 0; i < 3 * near->count; i++) {
        const mesh_wall_share *share = &mesh_wall->shares[near->items[i / 3]];
        room[found.count] = (tips ? share->tips : share->ridges)[i % 3];
        found.count += room[found.count] != MESH_WALL_NONE;
    }
    return found;
}

/* A list is made at least once while a grain's centre crosses this band about the wall. */
static bool is_cut_through(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    return clv_is_near(pair_frame->mesh_wall->tree, pair_frame->centre, work->skin) &&
           -clv_nearest_point(pair_frame->a->tree, (clv_vec3){0}).distance * pair_frame->size_a > work->skin;
}

/* A wall has no direction that parts it from the grain, so the whole grain meets the triangles near it. */
static bool list_mesh_wall(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    if (is_cut_through(work)) {
        return clv_fail(work->error, MESH_WALL_BREACHED);
    }
    near_scratch *scratch = work->scratch;
    const clv_triangle_list *near = &scratch->triangles;
    double reach =
        pair_frame->size_a * clv_mesh_reach(pair_frame->a->mesh) + work->skin + pair_frame->depth_max;
    if (!clv_triangles_near(pair_frame->mesh_wall->tree, pair_frame->centre, reach, &scratch->triangles,
                            work->error) ||
        !reserve_features(work, feature_count(pair_frame->a) + 8 * near->count + 1)) {
        return false;
    }
    slab_features a = features_above(pair_frame->a, (clv_vec3){0}, -1, scratch->marks, scratch->features);
    slab_features b = {.corners =
                           name_shared(pair_frame->mesh_wall, near, true, a.facets.items + a.facets.count)};
    b.ridges = name_shared(pair_frame->mesh_wall, near, false, b.corners.items + b.corners.count);
    b.facets = (feature_span){b.ridges.items + b.ridges.count, 2 * near->count};
    for (uint32_t i = 0; i < b.facets.count; i++) {
        b.facets.items[i] = 2 * near->items[i / 2] + i % 2;
    }
    return consider_slabs(work, &a, &b);
}

/* Only corners within the skin of the plane can touch it. */
static bool list_plane(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    bool done = reserve_features(work, pair_frame->a->corner_count);
    clv_vec3 down = direction_into_a(pair_frame, (clv_vec3){0, 0, -1});
    double gap =
        pair_frame->centre.z - pair_frame->size_a * (greatest_height(pair_frame->a, down) + height_rounding);
    if (!done || gap > work->skin) {
        work->list->expiry = work->travel + gap;
        return done;
    }
    double level = (pair_frame->centre.z - work->skin) / pair_frame->size_a - height_rounding;
    const feature_span low = corners_above(pair_frame->a, down, level, work->scratch->features);
    for (const uint32_t *corner = low.items; done && corner < low.items + low.count; corner++) {
        done = !pair_frame->a->corners[*corner].tip || consider(work, CORNER_ON_PLANE, *corner, 0);
    }
    return done;
}

static bool consider_corners(const match_search *work, match_kind kind, uint32_t part) {
    const dem_solid *solid = work->pair_frame->a;
    bool done = true;
    for (uint32_t i = 0; done && i < solid->corner_count; i++) {
        done = !solid->corners[i].tip || consider(work, kind, i, part);
    }
    return done;
}

static bool consider_ridges(const match_search *work, match_kind kind, uint32_t part) {
    bool done = true;
    for (uint32_t i = 0; done && i < work->pair_frame->a->ridge_count; i++) {
        done = consider(work, kind, i, part);
    }
    return done;
}

static bool consider_rim(const match_search *work, uint32_t rim) {
    const dem_solid *solid = work->pair_frame->a;
    bool done = consider_ridges(work, RIDGE_ON_RIM, rim) && consider_ridges(work, RIDGE_ON_RIM, rim + 2);
    for (uint32_t i = 0; done && i < solid->facet_count; i++) {
        done = solid->facets[i].radius == 0 || consider(work, FACET_ON_RIM, i, rim);
    }
    return done;
}

static double height_of_a(const surface_pair_frame *pair_frame, double up) {
    return point_from_a(pair_frame,
                        outermost(pair_frame->a, direction_into_a(pair_frame, (clv_vec3){0, 0, up})))
        .z;
}

static bool list_tube(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    const clv_wall *tube = pair_frame->wall;
    double margin = work->skin + pair_frame->depth_max;
    double low = height_of_a(pair_frame, -1) - margin;
    double high = height_of_a(pair_frame, 1) + margin;
    bool at_start = low < 0 && high > 0;
    bool at_end = low < tube->length && high > tube->length;
    bool outside = hypot(pair_frame->centre.x, pair_frame->centre.y) > tube->radius;
    bool astride = at_start || at_end; /* only a grain that hangs over a rim can touch both sides */
    if ((astride || !outside) && !consider_corners(work, CORNER_ON_TUBE, 0)) {
        return false;
    }
    if ((astride || outside) &&
        !(consider_corners(work, CORNER_ON_TUBE, 1) && consider_ridges(work, RIDGE_ON_TUBE, 0))) {
        return false;
    }
    return (!at_start || consider_rim(work, 0)) && (!at_end || consider_rim(work, 1));
}

/* Fills the list anew for a pair that has travelled this far. */
static bool list_matches(const surface_pair_frame *pair_frame, double travel, near_list *list,
                         near_scratch *scratch, clv_error *error) {
    const match_search work = {pair_frame, list, scratch, travel, skin_share * pair_frame->size, error};
    list->count = list->awake = 0;
    list->alarm = travel;
    list->expiry = travel + work.skin;
    if (pair_frame->b) {
        return pair_frame->mesh_wall ? list_mesh_wall(&work) : list_grains(&work);
    }
    return pair_frame->wall->kind == CLV_WALL_TUBE ? list_tube(&work) : list_plane(&work);
}
