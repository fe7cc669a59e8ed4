/* The geometry of clumps. A rebuild sets a watch on each near pair of bodies (clump_watches.h), which keeps
 * the candidate pairs of their spheres (clump_slots.h). It also gives a site to each sphere that is near a
 * wall. A step moves only those spheres, so its cost follows the contacts and not the number of spheres. */
#pragma once

#include <string.h>

#include "engines/dem/kernel/clump_checkpoint.h"

#define NO_SITE UINT32_MAX

/* In tests of a candidate pair: a watch's in a step, and its search besides its spheres. */
static const double upkeep_per_watch = 0.3;
static const double effort_per_search = 20;

typedef struct clump_scratch {
    cloud_slots clouds; /* in a rebuild, those of the block's members */
    cloud_search search;
    uint32_t *sites; /* of each sphere of the block's own bodies, or NO_SITE */
    dem_candidate_pair *ties;
    size_t tie_count, tie_capacity;
    size_t value_capacity, facing_capacity, site_capacity;
} clump_scratch;

static void free_clump_scratch(void *memory) {
    clump_scratch *scratch = memory;
    free(scratch->clouds.values);
    free(scratch->search.facing);
    free(scratch->search.features);
    free(scratch->sites);
    free(scratch->ties);
    free(scratch);
}

static void free_clump_lists(void *memory) {
    clump_lists *lists = memory;
    free(lists->slots.packs);
    free(lists->slots.next);
    free(lists->slots.free);
    free(lists->watches);
    free(lists->watch_packs);
    free_ball_lists(memory);
}

static size_t clump_block_size(const clv_world *world) {
    return most_spheres(world) > 100 ? 160 : 400;
}

/* With room for this many clouds. NULL is a failure. */
static clump_scratch *clump_scratch_for(const dem_state *dem, dem_workspace *work, size_t count,
                                        clv_error *error) {
    if (!work->scratch) {
        work->scratch = clv_allocate(1, sizeof(clump_scratch), error);
    }
    clump_scratch *scratch = work->scratch;
    const cloud_slots *shapes = dem->shape_data;
    if (!scratch ||
        !CLV_RESERVE(scratch->clouds.values, scratch->value_capacity, 4 * shapes->stride * count, error) ||
        !CLV_RESERVE(scratch->search.facing, scratch->facing_capacity, 2 * shapes->stride, error)) {
        return NULL;
    }
    scratch->clouds.stride = shapes->stride;
    return scratch;
}

static inline sphere_cloud cloud_of(const dem_state *dem, const dem_workspace *work, uint32_t member) {
    const clump_scratch *scratch = work->scratch;
    return cloud_in_slot(&scratch->clouds, member, shape_of(dem, work->members[member])->sphere_count);
}

static bool place_members(const dem_state *dem, const dem_block *block, dem_workspace *work,
                          clv_error *error) {
    clump_scratch *scratch = clump_scratch_for(dem, work, work->member_count, error);
    if (!scratch || !CLV_RESERVE(scratch->sites, scratch->site_capacity,
                                 scratch->clouds.stride * block->count + 1, error)) {
        return false;
    }
    memset(scratch->sites, 0xff, scratch->clouds.stride * block->count * sizeof *scratch->sites);
    for (size_t member = 0; member < work->member_count; member++) {
        uint32_t body = work->members[member];
        place_cloud(dem, body, dem->rotors[body].at_rebuild, &scratch->clouds, member);
    }
    return true;
}

/* Gives the sphere a site, for which there is room, if it has none. */
static ball_at_rebuild ball_of(const dem_state *dem, dem_block *block, dem_workspace *work, uint32_t member,
                               uint32_t number) {
    ball_lists *lists = block->lists;
    clump_scratch *scratch = work->scratch;
    uint32_t *site = &scratch->sites[scratch->clouds.stride * member + number];
    if (*site == NO_SITE) {
        *site = (uint32_t)lists->site_count++;
    }
    uint32_t body = work->members[member];
    const clv_ball ball = fill_site(dem, &lists->sites[*site / LANES], *site % LANES, body, number);
    return (ball_at_rebuild){ball.centre, ball.radius, body, *site};
}

/* The member's margin, the range of its bonds or bridges, and enough more that no rounding loses a candidate
 * pair. */
static inline double margin_of(const dem_state *dem, uint32_t body) {
    return dem->rotors[body].margin + dem->soil.range * dem->bodies[body].size + rounding_margin(dem);
}

static int by_name(const void *one, const void *other) {
    const dem_candidate_pair *x = one;
    const dem_candidate_pair *y = other;
    const uint32_t left = x->a != y->a ? x->a : x->b != y->b ? x->b : x->feature;
    const uint32_t right = x->a != y->a ? y->a : x->b != y->b ? y->b : y->feature;
    return (left > right) - (left < right);
}

/* Sorts out the old candidate pairs that touch or are bonded or bridged. */
static bool find_ties(dem_workspace *work, clv_error *error) {
    clump_scratch *scratch = work->scratch;
    const dem_neighbour_list *old = &work->old_neighbours;
    if (!CLV_RESERVE(scratch->ties, scratch->tie_capacity, old->count + 1, error)) {
        return false;
    }
    scratch->tie_count = 0;
    for (size_t i = 0; i < old->count; i++) {
        scratch->ties[scratch->tie_count] = old->items[i];
        scratch->tie_count += dem_history_row(old, i) < old->history.count;
    }
    qsort(scratch->ties, scratch->tie_count, sizeof *scratch->ties, by_name);
    return true;
}

/* Adds the ties of the watch's bodies to the features, however far apart their spheres are. */
static bool add_ties(clump_scratch *scratch, const clump_watch *watch, clv_error *error) {
    const dem_candidate_pair first = {watch->a, watch->b, 0};
    size_t at = 0;
    for (size_t end = scratch->tie_count; at < end;) {
        size_t middle = (at + end) / 2;
        if (by_name(&scratch->ties[middle], &first) < 0) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    cloud_search *search = &scratch->search;
    for (; at < scratch->tie_count && scratch->ties[at].a == watch->a && scratch->ties[at].b == watch->b;
         at++) {
        if (!CLV_RESERVE(search->features, search->feature_capacity, search->feature_count + 1, error)) {
            return false;
        }
        size_t i = 0;
        while (i < search->feature_count && search->features[i] != scratch->ties[at].feature) {
            i++;
        }
        search->features[i] = scratch->ties[at].feature;
        search->feature_count += i == search->feature_count;
    }
    return true;
}

/* Seepage needs the candidate pairs of two bodies to follow each other, so they must last until the next
 * rebuild. */
static inline bool watches_renew(const dem_state *dem) {
    return dem->soil.steps_per_seepage == 0;
}

/* A bridge forms only on touch, and a bond only within its gap. A repeated rebuild knows neither the speeds
 * nor the ties, and takes all that they could have asked for. */
static double first_margin(const dem_state *dem, const clump_watch *watch) {
    if (dem->repeating) {
        return margin_of(dem, watch->a) + margin_of(dem, watch->b);
    }
    double margin = watches_renew(dem) ? margin_for(dem, watch)
                                       : dem->rotors[watch->a].margin + dem->rotors[watch->b].margin +
                                             2 * rounding_margin(dem);
    double size = (dem->bodies[watch->a].size + dem->bodies[watch->b].size) / 2;
    return dem->soil.bonded ? fmax(margin, dem->world->soil.bond_gap * size + rounding_margin(dem)) : margin;
}

static bool list_watch(const dem_state *dem, dem_block *block, dem_workspace *work, size_t place,
                       clv_error *error) {
    clump_lists *lists = block->lists;
    clump_watch *watch = &lists->watches[place];
    clump_scratch *scratch = work->scratch;
    cloud_search *search = &scratch->search;
    double margin = first_margin(dem, watch);
    search->a_to_b = watch->a_to_b;
    if (!ends_at_bounds(dem, watch, search, margin)) {
        search->a = cloud_of(dem, work, work->search.pairs[place].a);
        search->b = cloud_of(dem, work, work->search.pairs[place].b);
        block->effort += effort_per_search + (double)(search->a.count + search->b.count) / 4;
        if (!find_features(search, margin, error)) {
            return false;
        }
    }
    bool lasts = !watches_renew(dem) || dem->repeating;
    set_watch(lists, place, (clv_vec3){0}, lasts ? INFINITY : search->clearance - rounding_margin(dem));
    return (!dem->soil.active || add_ties(scratch, watch, error)) &&
           add_features(dem, block, watch, search, true, error);
}

static bool pair_clump_with_wall(const dem_state *dem, dem_block *block, dem_workspace *work, uint32_t wall,
                                 uint32_t member, clv_error *error) {
    ball_lists *lists = block->lists;
    const sphere_cloud cloud = cloud_of(dem, work, member);
    double margin = margin_of(dem, work->members[member]) + dem_wall_margin(&dem->walls[wall], dem->skin);
    if (!CLV_RESERVE(lists->sites, lists->site_capacity, lane_packs(lists->site_count + cloud.count),
                     error)) {
        return false;
    }
    for (uint32_t i = 0; i < cloud.count; i++) {
        clv_vec3 centre =
            clv_add(work->bounds[member].centre, (clv_vec3){cloud.x[i], cloud.y[i], cloud.z[i]});
        if (dem_wall_is_within(&dem->walls[wall], centre, cloud.radius[i] + margin)) {
            const ball_at_rebuild ball = ball_of(dem, block, work, member, i);
            if (!pair_with_wall(dem, block, work, wall, &ball, i, margin, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool close_sites(const dem_state *dem, const dem_block *block, clv_error *error) {
    ball_lists *lists = block->lists;
    size_t padded = lane_packs(lists->site_count) * LANES;
    for (size_t site = lists->site_count; site < padded; site++) {
        fill_site(dem, &lists->sites[site / LANES], site % LANES, block->first, 0);
    }
    return CLV_RESERVE(lists->shifts, lists->shift_capacity, 4 * padded + 1, error) &&
           CLV_RESERVE(lists->arms, lists->arm_capacity, 4 * padded + 1, error);
}

static bool list_clumps(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    if (!block->lists) {
        block->lists = clv_allocate(1, sizeof(clump_lists), error);
    }
    clump_lists *lists = block->lists;
    if (!lists || !start_lists(block, error) || !place_members(dem, block, work, error) ||
        !list_walls(dem, block, work, pair_clump_with_wall, error) || !close_sites(dem, block, error) ||
        !start_watches(work, lists, error) || (dem->soil.active && !find_ties(work, error))) {
        return false;
    }
    lists->slots.first_candidate = block->neighbours.count;
    lists->slots.count = lists->slots.lowest_free = 0;
    for (size_t i = 0; i < lists->watch_count; i++) {
        if (!list_watch(dem, block, work, i, error)) {
            return false;
        }
    }
    block->effort += (double)(most_spheres(dem->world) * work->member_count + 10 * lists->watch_count);
    if (watches_renew(dem)) {
        block->upkeep =
            2 * (double)lists->slots.first_candidate + upkeep_per_watch * (double)lists->watch_count;
    }
    return true;
}

static bool renew_clumps(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    const clump_lists *lists = block->lists;
    if (!watches_renew(dem)) {
        return true;
    }
    clump_scratch *scratch = clump_scratch_for(dem, work, 2, error);
    if (!scratch || !CLV_RESERVE(work->table, work->table_capacity, lists->watch_count + LANES, error)) {
        return false;
    }
    unsigned mode = lane_flush_begin();
    bool done = true;
    size_t count = find_expired(lists, dem->poses[0], work->table);
    for (size_t i = 0; done && i < count; i++) {
        done = renew_watch(dem, block, work->table[i], &scratch->clouds, &scratch->search, error);
    }
    lane_flush_end(mode);
    return done;
}

static void move_sites(const real *poses, const ball_lists *lists) {
    for (size_t p = 0; p < lane_packs(lists->site_count); p++) {
        const site_pack *pack = &lists->sites[p];
        const moved_site moved = move_site(poses, pack);
        real *shifts[LANES];
        real *arms[LANES];
        for (size_t k = 0; k < LANES; k++) {
            shifts[k] = lists->shifts + 4 * (p * LANES + k);
            arms[k] = lists->arms + 4 * (p * LANES + k);
        }
        lane4_write(shifts, 0, moved.shift, lane_load(pack->radius));
        lane4_write(arms, 0, moved.arm, lane_load(pack->radius));
    }
}

static void collide_clumps(dem_pass *pass) {
    const clump_lists *lists = pass->block->lists;
    collide_slots(pass, &lists->slots);
    move_sites(pass->poses, &lists->walls);
    collide_walls(pass, &(site_tables){lists->walls.shifts, lists->walls.arms, lists->walls.sites});
}

static const dem_geometry clump_geometry = {
    .block_size = clump_block_size,
    .find_candidates = list_clumps,
    .renew_candidates = renew_clumps,
    .find_contacts = collide_clumps,
    .store_lists = store_clump_lists,
    .free_lists = free_clump_lists,
    .free_scratch = free_clump_scratch,
    .describe_shapes = make_shape_clouds,
    .free_shapes = free_shape_clouds,
};
