/* The pairs of clumps in a block's list. Each renews its own candidate pairs, when its own two bodies have
 * moved against each other by their margin. So a heap at rest pays nothing for the grains that fall on it,
 * and grains that fall together pay nothing for their speed.
 *
 * Two spheres cannot have come nearer by more than the change in their bodies' relative shift plus what each
 * body has swept by turning. A watch tests that sum in every step. */
#pragma once

#include "engines/dem/kernel/clump_slots.h"

/* What a step reads of LANES watches. */
typedef struct watch_pack {
    uint32_t a[LANES], b[LANES];       /* offsets of the poses */
    real x[LANES], y[LANES], z[LANES]; /* the shift of a against b when they were listed */
    real limit[LANES];                 /* what both had swept then, plus their clearance */
} watch_pack;

typedef struct clump_watch {
    clv_vec3 a_to_b; /* at the rebuild */
    uint32_t a, b;
    uint32_t first_slot;
} clump_watch;

typedef struct clump_lists {
    ball_lists walls; /* first, so that the block's lists are these too */
    clump_slots slots;
    clump_watch *watches;
    watch_pack *watch_packs;
    size_t watch_count, watch_capacity, watch_pack_capacity;
} clump_lists;

/* Covers the rounding of the clouds and of the poses. */
static inline double rounding_margin(const dem_state *dem) {
    return 1e-5 * dem->world->size_max;
}

/* A thick margin wastes tests of spheres in every step, and a thin one wastes searches. Their sum is least at
 * about half the geometric mean of the grains' size and their relative travel in a step. */
static inline double margin_for(const dem_state *dem, const clump_watch *watch) {
    static const double share_at_rest = 0.002;
    const real *a = (const real *)dem->velocities[0] + VELOCITY_WIDTH * (size_t)watch->a;
    const real *b = (const real *)dem->velocities[0] + VELOCITY_WIDTH * (size_t)watch->b;
    double speed = clv_distance(row_vector(a), row_vector(b)) +
                   dem->rotors[watch->a].reach * clv_length(row_vector(a + 4)) +
                   dem->rotors[watch->b].reach * clv_length(row_vector(b + 4));
    double size_a = dem->bodies[watch->a].size;
    double size = size_a < dem->bodies[watch->b].size ? size_a : dem->bodies[watch->b].size;
    double margin = share_at_rest * size + sqrt(size * speed * dem->dt) / 2;
    return (margin < size ? margin : size) + rounding_margin(dem);
}

static inline void set_watch(clump_lists *lists, size_t watch, clv_vec3 shift, double limit) {
    watch_pack *pack = &lists->watch_packs[watch / LANES];
    size_t k = watch % LANES;
    pack->x[k] = (real)shift.x;
    pack->y[k] = (real)shift.y;
    pack->z[k] = (real)shift.z;
    pack->limit[k] = (real)limit;
}

/* The spare lanes of a pack never expire. */
static bool start_watches(const dem_workspace *work, clump_lists *lists, clv_error *error) {
    size_t count = lists->watch_count = work->search.pair_count;
    if (!CLV_RESERVE(lists->watches, lists->watch_capacity, count, error) ||
        !CLV_RESERVE(lists->watch_packs, lists->watch_pack_capacity, lane_packs(count), error)) {
        return false;
    }
    for (size_t i = 0; i < lane_packs(count) * LANES; i++) {
        clv_pair pair = work->search.pairs[i < count ? i : 0];
        lists->watch_packs[i / LANES].a[i % LANES] = POSE_WIDTH * work->members[pair.a];
        lists->watch_packs[i / LANES].b[i % LANES] = POSE_WIDTH * work->members[pair.b];
        set_watch(lists, i, (clv_vec3){0}, INFINITY);
        if (i < count) {
            lists->watches[i] =
                (clump_watch){clv_sub(work->bounds[pair.b].centre, work->bounds[pair.a].centre),
                              work->members[pair.a], work->members[pair.b], NO_SLOT};
        }
    }
    return true;
}

static inline bool give_slot(const dem_state *dem, dem_block *block, clump_watch *watch, uint32_t slot,
                             uint32_t feature) {
    clump_slots *slots = &((clump_lists *)block->lists)->slots;
    slots->next[slot] = watch->first_slot;
    watch->first_slot = slot;
    return fill_slot(dem, block, slots, slot, (dem_candidate_pair){watch->a, watch->b, feature});
}

/* In a rebuild, those that may have history ask for it. */
static bool add_features(const dem_state *dem, dem_block *block, clump_watch *watch,
                         const cloud_search *search, bool in_rebuild, clv_error *error) {
    clump_slots *slots = &((clump_lists *)block->lists)->slots;
    for (size_t i = 0; i < search->feature_count; i++) {
        if (search->features[i] == NO_SLOT) {
            continue;
        }
        uint32_t slot = lowest_free_slot(block, slots, error);
        if (slot == NO_SLOT) {
            return false;
        }
        bool asks = (give_slot(dem, block, watch, slot, search->features[i]) | dem->soil.active) & in_rebuild;
        block->neighbours.history_slots[slots->first_candidate + slot] = asks ? DEM_FIRST_HISTORY_SLOT : 0;
    }
    return true;
}

/* Frees the watch's slots that have no history and are not among the features, and strikes out the features
 * that have a slot. */
static void match_features(dem_block *block, clump_watch *watch, const cloud_search *search) {
    clump_slots *slots = &((clump_lists *)block->lists)->slots;
    uint32_t *features = search->features;
    for (uint32_t *link = &watch->first_slot; *link != NO_SLOT;) {
        uint32_t slot = *link;
        uint32_t feature = block->neighbours.items[slots->first_candidate + slot].feature;
        size_t i = 0;
        while (i < search->feature_count && features[i] != feature) {
            i++;
        }
        if (i < search->feature_count) {
            features[i] = NO_SLOT;
            link = &slots->next[slot];
        } else if (dem_history_row(&block->neighbours, slots->first_candidate + slot) <
                   block->neighbours.history.count) {
            link = &slots->next[slot];
        } else {
            *link = slots->next[slot];
            free_slot(block, slots, slot);
        }
    }
}

/* Whether the bounding spheres are further apart than the margin, which ends the search. */
static inline bool ends_at_bounds(const dem_state *dem, const clump_watch *watch, cloud_search *search,
                                  double margin) {
    search->feature_count = 0;
    search->clearance =
        clv_length(search->a_to_b) - dem->rotors[watch->a].reach - dem->rotors[watch->b].reach;
    return search->clearance > margin;
}

static inline sphere_cloud cloud_now(const dem_state *dem, uint32_t body, const cloud_slots *clouds,
                                     size_t slot) {
    const real *pose = (const real *)dem->poses[0] + POSE_WIDTH * (size_t)body;
    const clv_quat turned = {pose[7], pose[4], pose[5], pose[6]};
    return place_cloud(dem, body, clv_quat_multiply(turned, dem->rotors[body].at_rebuild), clouds, slot);
}

/* Uses two slots of the clouds. */
static bool renew_watch(const dem_state *dem, dem_block *block, size_t place, const cloud_slots *clouds,
                        cloud_search *search, clv_error *error) {
    clump_lists *lists = block->lists;
    clump_watch *watch = &lists->watches[place];
    const real *a = (const real *)dem->poses[0] + POSE_WIDTH * (size_t)watch->a;
    const real *b = (const real *)dem->poses[0] + POSE_WIDTH * (size_t)watch->b;
    clv_vec3 shift = clv_sub(row_vector(a), row_vector(b));
    double margin = margin_for(dem, watch);
    search->a_to_b = clv_sub(watch->a_to_b, shift);
    if (!ends_at_bounds(dem, watch, search, margin)) {
        search->a = cloud_now(dem, watch->a, clouds, 0);
        search->b = cloud_now(dem, watch->b, clouds, 1);
        if (!find_features(search, margin, error)) {
            return false;
        }
    }
    set_watch(lists, place, shift, (double)a[3] + b[3] + search->clearance - rounding_margin(dem));
    match_features(block, watch, search);
    return add_features(dem, block, watch, search, false, error);
}

/* Writes the places of the watches that have expired, and counts them. */
static size_t find_expired(const clump_lists *lists, const real *poses, uint32_t *expired) {
    const watch_pack *packs = lists->watch_packs;
    size_t count = 0;
    for (size_t p = 0, end = lane_packs(lists->watch_count); p < end; p++) {
        lane4 now = lane4_gather_apart(poses, packs[p].a, packs[p].b);
        lane3 moved = lane3_sub(now.vector,
                                (lane3){lane_load(packs[p].x), lane_load(packs[p].y), lane_load(packs[p].z)});
        lane left = lane_load(packs[p].limit) - now.scalar;
        lane_choice over = lane_choose(lane_less(left, lane_sqrt(lane3_dot(moved, moved))));
        lane_number_chosen(expired + count, (uint32_t)(p * LANES), over);
        count += (size_t)__builtin_popcount(over);
    }
    return count;
}
