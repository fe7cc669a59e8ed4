/* Fills a pair's list of near matches. */
#pragma once

#include "base/memory.h"
#include "engines/dem/surface/cull.h"
#include "engines/dem/surface/probe.h"

/* The travel that a list allows for, over the smaller grain's size. A thinner one is a little faster, but
 * this is also how deep a feature that has sunk in over a saddle can still be found. */
static const double skin_share = 0.04;

/* Grains that are further apart than this get no list, and are left alone until they may have met. */
static const double gap_share = 0.006;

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
    if (!near_reserve(list, list->count + 1, work->error)) {
        return false;
    }
    near_append(list, match, (float)slack);
    return true;
}

static bool consider_slabs(const match_search *work, const screen_row *row, const slab_features *a,
                           const slab_features *b, const solid_sketch *of_b) {
    const void *rows[LANES];
    for (int k = 0; k < LANES; k++) {
        rows[k] = row;
    }
    const cull_work cull = {read_frames(rows), lane_of(work->skin), &work->pair_frame->a->sketch, of_b,
                            work->list,        work->error};
    return cull_slabs(&cull, a, b);
}

static size_t feature_count(const dem_solid *solid) {
    return (size_t)solid->corner_count + solid->ridge_count + solid->facet_count;
}

static bool reserve_features(const match_search *work, size_t count) {
    near_scratch *scratch = work->scratch;
    return CLV_RESERVE(scratch->features, scratch->feature_capacity, count + LANES, work->error) &&
           CLV_RESERVE(scratch->marks, scratch->mark_capacity, count / 64 + 1, work->error);
}

static feature_span top_corners(const dem_solid *solid, clv_vec3 direction, double thickness,
                                uint32_t *room) {
    feature_span found = corners_above(solid, direction,
                                       greatest_height(solid, direction) - thickness - height_rounding, room);
    for (size_t i = 0; i < found.count; i++) {
        __builtin_prefetch(&solid->first_adjoining[found.items[i]]);
    }
    return found;
}

static bool list_grains(const match_search *work) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    double overlap = least_overlap(pair_frame, work->list);
    if (-overlap > gap_share * pair_frame->size) {
        work->list->expiry = work->travel - overlap;
        return true;
    }
    if (!reserve_features(work, feature_count(pair_frame->a) + feature_count(pair_frame->b))) {
        return false;
    }
    double thickness = overlap + work->skin + pair_frame->depth_max;
    clv_vec3 up = work->list->direction;
    clv_vec3 down = direction_into_a(pair_frame, clv_scale(up, -1));
    uint32_t *room = work->scratch->features;
    const feature_span of_a = top_corners(pair_frame->a, down, thickness / pair_frame->size_a, room);
    const feature_span of_b =
        top_corners(pair_frame->b, up, thickness / pair_frame->size_b, room + feature_count(pair_frame->a));
    fetch_corners(pair_frame->a, of_a);
    fetch_corners(pair_frame->b, of_b);
    const slab_features a = features_at(pair_frame->a, of_a, work->scratch->marks);
    const slab_features b = features_at(pair_frame->b, of_b, work->scratch->marks);
    const screen_row row = screen_row_of(pair_frame);
    return consider_slabs(work, &row, &a, &b, &pair_frame->b->sketch);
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

/* A wall may be too large for single precision, so its features are sketched about the grain's centre. */
static bool sketch_wall(const match_search *work, const slab_features *near, double range) {
    const dem_solid *wall = work->pair_frame->b;
    clv_vec3 origin = work->pair_frame->centre;
    near_scratch *scratch = work->scratch;
    solid_sketch *sketch = &scratch->sketch;
    if (!CLV_RESERVE(sketch->corners, scratch->corner_capacity, near->corners.count, work->error) ||
        !CLV_RESERVE(sketch->ridges, scratch->ridge_capacity, near->ridges.count, work->error) ||
        !CLV_RESERVE(sketch->facets, scratch->facet_capacity, near->facets.count, work->error)) {
        return false;
    }
    for (size_t i = 0; i < near->corners.count; i++) {
        sketch->corners[i] = clv_sketch_corner(&wall->corners[near->corners.items[i]], origin);
    }
    for (size_t i = 0; i < near->ridges.count; i++) {
        sketch->ridges[i] = clv_sketch_ridge(&wall->ridges[near->ridges.items[i]], origin, range);
    }
    for (size_t i = 0; i < near->facets.count; i++) {
        sketch->facets[i] = clv_sketch_facet(&wall->facets[near->facets.items[i]], origin);
    }
    return true;
}

/* Needs room after the wall's features for twice as many numbers as it has facets. */
static bool consider_wall(const match_search *work, const slab_features *a, const slab_features *near) {
    uint32_t *places = near->facets.items + near->facets.count;
    for (uint32_t i = 0; i < 2 * near->facets.count; i++) {
        places[i] = i;
    }
    const slab_features b = {
        {places, near->corners.count}, {places, near->ridges.count}, {places, near->facets.count}};
    surface_pair_frame about_grain = *work->pair_frame;
    about_grain.centre = (clv_vec3){0};
    const screen_row row = screen_row_of(&about_grain);
    bool done = consider_slabs(work, &row, a, &b, &work->scratch->sketch);
    const uint32_t *names[] = {[CORNER_ON_FACET] = near->facets.items,
                               [FACET_ON_CORNER] = near->corners.items,
                               [RIDGE_ON_RIDGE] = near->ridges.items};
    for (size_t i = 0; i < work->list->count; i++) {
        surface_match *match = &work->list->matches[i];
        match->b = names[match->kind][match->b];
    }
    return done;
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
    double reach = pair_frame->size_a * pair_frame->a->reach + work->skin + pair_frame->depth_max;
    if (!clv_triangles_near(pair_frame->mesh_wall->tree, pair_frame->centre, reach, &scratch->triangles,
                            work->error) ||
        !reserve_features(work, feature_count(pair_frame->a) + 12 * near->count + 1)) {
        return false;
    }
    slab_features a = features_at(
        pair_frame->a, corners_above(pair_frame->a, (clv_vec3){0}, -1, scratch->features), scratch->marks);
    slab_features b = {.corners =
                           name_shared(pair_frame->mesh_wall, near, true, a.facets.items + a.facets.count)};
    b.ridges = name_shared(pair_frame->mesh_wall, near, false, b.corners.items + b.corners.count);
    b.facets = (feature_span){b.ridges.items + b.ridges.count, 2 * near->count};
    for (uint32_t i = 0; i < b.facets.count; i++) {
        b.facets.items[i] = 2 * near->items[i / 2] + i % 2;
    }
    return sketch_wall(work, &b, 1.5 * reach) && consider_wall(work, &a, &b);
}

static bool consider_tips(const match_search *work, match_kind kind, feature_span corners) {
    bool done = true;
    for (const uint32_t *corner = corners.items; done && corner < corners.items + corners.count; corner++) {
        done = !work->pair_frame->a->corners[*corner].tip || consider(work, kind, *corner, 0);
    }
    return done;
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
    return consider_tips(work, CORNER_ON_PLANE,
                         corners_above(pair_frame->a, down, level, work->scratch->features));
}

static bool consider_corners(const match_search *work, match_kind kind, uint32_t part) {
    const dem_solid *solid = work->pair_frame->a;
    bool done = true;
    for (uint32_t i = 0; done && i < solid->corner_count; i++) {
        done = !solid->corners[i].tip || consider(work, kind, i, part);
    }
    return done;
}

/* From inside a wide tube, only corners that lie far enough out along its radius can touch it. */
static bool consider_inside(const match_search *work, double margin) {
    const surface_pair_frame *pair_frame = work->pair_frame;
    const dem_solid *solid = pair_frame->a;
    double reach = pair_frame->size_a * solid->reach;
    double radius = pair_frame->wall->radius - margin;
    double from_axis = hypot(pair_frame->centre.x, pair_frame->centre.y);
    if (radius < 2 * reach) {
        return consider_corners(work, CORNER_ON_TUBE, 0);
    }
    clv_vec3 out = direction_into_a(pair_frame,
                                    clv_normalise((clv_vec3){pair_frame->centre.x, pair_frame->centre.y, 0}));
    double level = (sqrt(radius * radius - reach * reach) - from_axis) / pair_frame->size_a - height_rounding;
    return reserve_features(work, solid->corner_count) &&
           consider_tips(work, CORNER_ON_TUBE, corners_above(solid, out, level, work->scratch->features));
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
    if ((astride || !outside) && !consider_inside(work, margin)) {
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
    list->alarm = INFINITY;
    list->start = travel;
    list->expiry = travel + work.skin;
    bool done = false;
    if (pair_frame->b) {
        done = pair_frame->mesh_wall ? list_mesh_wall(&work) : list_grains(&work);
    } else {
        done = pair_frame->wall->kind == CLV_WALL_TUBE ? list_tube(&work) : list_plane(&work);
    }
    near_pad(list);
    return done;
}
