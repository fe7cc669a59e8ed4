/* The geometry of clumps. For each near pair of bodies the rebuild keeps the spheres of each that face the
 * other, and lists the near pairs among those. A step moves only the spheres that have a candidate pair, so
 * its cost follows the contacts and not the number of spheres. */
#pragma once

#include <string.h>

#include "engines/dem/kernel/ball_contacts.h"

#define NO_SITE UINT32_MAX

/* Spheres about a centre of mass, in the world's directions, in whole packs of lanes. */
typedef struct sphere_cloud {
    real *x, *y, *z, *radius;
    uint32_t *number; /* in the shape */
    size_t count;
} sphere_cloud;

/* The spheres of every member of a block, each member's in a slot of `stride` places. Two more slots hold the
 * facing spheres of the pair at hand. */
typedef struct clump_scratch {
    size_t stride;
    real *values;
    uint32_t *numbers;      /* those two slots, and one with 0, 1, 2 and so on for any member */
    uint32_t *sites;        /* of each sphere, or NO_SITE */
    ball_at_rebuild *balls; /* of each site */
    uint32_t *tests;        /* of the pair at hand, and then the features that passed */
    size_t test_capacity, value_capacity, number_capacity, site_capacity, ball_capacity;
} clump_scratch;

static void free_clump_scratch(void *memory) {
    clump_scratch *scratch = memory;
    free(scratch->values);
    free(scratch->numbers);
    free(scratch->sites);
    free(scratch->balls);
    free(scratch->tests);
    free(scratch);
}

static size_t most_spheres(const clv_world *world) {
    size_t most = 1;
    for (size_t i = 0; i < world->shape_count; i++) {
        most = world->shapes[i].sphere_count > most ? world->shapes[i].sphere_count : most;
    }
    return most;
}

static size_t clump_block_size(const clv_world *world) {
    return most_spheres(world) > 100 ? 160 : 400;
}

/* Slot 0 and 1 are for facing spheres, and the members' follow. */
static inline sphere_cloud cloud_in_slot(const clump_scratch *scratch, size_t slot, size_t count) {
    size_t stride = scratch->stride;
    real *x = scratch->values + 4 * stride * slot;
    uint32_t *numbers = scratch->numbers + stride * (slot < 2 ? slot : 2);
    return (sphere_cloud){x, x + stride, x + 2 * stride, x + 3 * stride, numbers, count};
}

static inline const clv_shape *shape_of(const dem_state *dem, uint32_t body) {
    return &dem->world->shapes[dem->bodies[body].shape];
}

static inline sphere_cloud cloud_of(const dem_state *dem, const dem_workspace *work, uint32_t member) {
    return cloud_in_slot(work->scratch, 2 + member, shape_of(dem, work->members[member])->sphere_count);
}

LANE_INLINE lane3 cloud_centres(const sphere_cloud *cloud, size_t at) {
    return (lane3){lane_load(cloud->x + at), lane_load(cloud->y + at), lane_load(cloud->z + at)};
}

/* Ends a cloud with spheres that reach nothing. */
LANE_INLINE void close_cloud(const sphere_cloud *cloud) {
    lane_store(cloud->x + cloud->count, lane_of(0));
    lane_store(cloud->y + cloud->count, lane_of(0));
    lane_store(cloud->z + cloud->count, lane_of(0));
    lane_store(cloud->radius + cloud->count, lane_of(NAN));
}

static void place_spheres(const dem_state *dem, const dem_workspace *work, uint32_t member) {
    uint32_t body = work->members[member];
    const clv_sphere *spheres = shape_of(dem, body)->spheres;
    const clv_mat3 turn = clv_mat3_of(dem->rotors[body].at_rebuild);
    double size = dem->bodies[body].size;
    const sphere_cloud cloud = cloud_of(dem, work, member);
    for (size_t i = 0; i < cloud.count; i++) {
        clv_vec3 arm = clv_scale(clv_mat3_apply(&turn, spheres[i].centre), size);
        cloud.x[i] = (real)arm.x;
        cloud.y[i] = (real)arm.y;
        cloud.z[i] = (real)arm.z;
        cloud.radius[i] = (real)(spheres[i].radius * size);
    }
    close_cloud(&cloud);
}

static bool place_members(const dem_state *dem, dem_workspace *work, clv_error *error) {
    if (!work->scratch) {
        work->scratch = clv_allocate(1, sizeof(clump_scratch), error);
    }
    clump_scratch *scratch = work->scratch;
    size_t stride = (lane_packs(most_spheres(dem->world)) + 1) * LANES;
    size_t places = stride * work->member_count;
    if (!scratch ||
        !CLV_RESERVE(scratch->values, scratch->value_capacity, 4 * (places + 2 * stride), error) ||
        !CLV_RESERVE(scratch->numbers, scratch->number_capacity, 3 * stride, error) ||
        !CLV_RESERVE(scratch->sites, scratch->site_capacity, places, error)) {
        return false;
    }
    scratch->stride = stride;
    memset(scratch->sites, 0xff, places * sizeof *scratch->sites);
    for (uint32_t i = 0; i < stride; i++) {
        scratch->numbers[2 * stride + i] = i;
    }
    for (uint32_t member = 0; member < work->member_count; member++) {
        place_spheres(dem, work, member);
    }
    return true;
}

static bool reserve_sites(ball_lists *lists, clump_scratch *scratch, size_t more, clv_error *error) {
    size_t needed = lists->site_count + more;
    if (needed <= lists->site_capacity * LANES && needed <= scratch->ball_capacity) {
        return true;
    }
    return CLV_RESERVE(lists->sites, lists->site_capacity, lane_packs(needed), error) &&
           CLV_RESERVE(scratch->balls, scratch->ball_capacity, needed, error);
}

static void set_site(ball_lists *lists, size_t site, uint32_t body, clv_vec3 arm, double radius) {
    site_pack *pack = &lists->sites[site / LANES];
    size_t k = site % LANES;
    pack->body[k] = body;
    pack->x[k] = (real)arm.x;
    pack->y[k] = (real)arm.y;
    pack->z[k] = (real)arm.z;
    pack->radius[k] = (real)radius;
}

static uint32_t add_site(const dem_state *dem, ball_lists *lists, clump_scratch *scratch, uint32_t body,
                         uint32_t number) {
    const clv_sphere *sphere = &shape_of(dem, body)->spheres[number];
    double size = dem->bodies[body].size;
    clv_vec3 arm = clv_scale(clv_rotate(dem->rotors[body].at_rebuild, sphere->centre), size);
    uint32_t site = (uint32_t)lists->site_count++;
    set_site(lists, site, body, arm, sphere->radius * size);
    scratch->balls[site] =
        (ball_at_rebuild){clv_add(dem->bodies[body].origin, arm), sphere->radius * size, body, site};
    return site;
}

/* Gives the sphere a site, for which there is room, if it has none. */
static inline const ball_at_rebuild *ball_of(const dem_state *dem, dem_block *block, dem_workspace *work,
                                             uint32_t member, uint32_t number) {
    clump_scratch *scratch = work->scratch;
    uint32_t *site = &scratch->sites[scratch->stride * member + number];
    if (*site == NO_SITE) {
        *site = add_site(dem, block->lists, scratch, work->members[member], number);
    }
    return &scratch->balls[*site];
}

/* How far the cloud reaches in a direction. */
LANE_INLINE double extent_along(const sphere_cloud *cloud, lane3 direction) {
    lane extent = lane_of(-INFINITY);
    for (size_t at = 0; at < cloud->count; at += LANES) {
        extent =
            lane_max(lane3_dot(cloud_centres(cloud, at), direction) + lane_load(cloud->radius + at), extent);
    }
    return lane_largest(extent, -INFINITY);
}

/* Copies the spheres that reach beyond `depth` in a direction. */
LANE_INLINE void keep_facing(const sphere_cloud *cloud, lane3 direction, double depth, sphere_cloud *facing) {
    size_t count = 0;
    for (size_t at = 0; at < cloud->count; at += LANES) {
        lane3 centres = cloud_centres(cloud, at);
        lane radius = lane_load(cloud->radius + at);
        lane_choice kept = lane_choose(lane_less(lane_of(depth), lane3_dot(centres, direction) + radius));
        lane_store_chosen(facing->x + count, centres.x, kept);
        lane_store_chosen(facing->y + count, centres.y, kept);
        lane_store_chosen(facing->z + count, centres.z, kept);
        lane_store_chosen(facing->radius + count, radius, kept);
        lane_copy_chosen(facing->number + count, cloud->number + at, kept);
        count += (size_t)__builtin_popcount(kept);
    }
    facing->count = count;
    close_cloud(facing);
}

/* The member's margin, the range of its bonds or bridges, and enough more that no rounding loses a candidate
 * pair. */
static inline double margin_of(const dem_state *dem, const dem_workspace *work, uint32_t member) {
    uint32_t body = work->members[member];
    return dem->rotors[body].margin + dem->soil.range * dem->bodies[body].size + 1e-5 * dem->world->size_max;
}

/* Along the line of the centres, a sphere must come within the margins of the other body's foremost point. */
static bool find_facing(const dem_state *dem, const dem_workspace *work, clv_pair pair, clv_vec3 a_to_b,
                        sphere_cloud *facing) {
    const sphere_cloud a = cloud_of(dem, work, pair.a);
    const sphere_cloud b = cloud_of(dem, work, pair.b);
    double distance = clv_length(a_to_b);
    lane3 forward = lane3_of(clv_scale(a_to_b, distance > 0 ? 1 / distance : 0));
    lane3 backward = lane3_scale(forward, lane_of(-1));
    double span = distance - margin_of(dem, work, pair.a) - margin_of(dem, work, pair.b);
    double extent_a = extent_along(&a, forward);
    double extent_b = extent_along(&b, backward);
    if (extent_a + extent_b < span) {
        return false;
    }
    keep_facing(&a, forward, span - extent_b, &facing[0]);
    keep_facing(&b, backward, span - extent_a, &facing[1]);
    return true;
}

/* Writes, for each sphere of a and each pack of b, which lanes are within the margin. */
static void test_facing(const sphere_cloud *facing, clv_vec3 a_to_b, double margin, uint32_t *choices) {
    const sphere_cloud a = facing[0];
    const sphere_cloud b = facing[1];
    for (size_t at = 0; at < b.count; at += LANES) {
        lane3 centres = lane3_add(cloud_centres(&b, at), lane3_of(a_to_b));
        lane radius = lane_load(b.radius + at) + lane_of(margin);
        for (size_t i = 0; i < a.count; i++) {
            lane3 apart = lane3_sub(centres, lane3_of((clv_vec3){a.x[i], a.y[i], a.z[i]}));
            lane reach = radius + lane_of(a.radius[i]);
            *choices++ = lane_choose(lane_less(lane3_dot(apart, apart), reach * reach));
        }
    }
}

/* Writes the two spheres' numbers, as a candidate pair's feature, for each chosen lane, and counts them. */
static size_t name_features(const sphere_cloud *facing, const uint32_t *choices, uint32_t *features) {
    size_t count = 0;
    for (size_t at = 0; at < facing[1].count; at += LANES) {
        for (size_t i = 0, end = facing[0].count; i < end; i++) {
            uint32_t candidates[LANES];
            for (size_t k = 0; k < LANES; k++) {
                candidates[k] = facing[0].number[i] << 16U | facing[1].number[at + k];
            }
            lane_choice near = *choices++;
            lane_copy_chosen(features + count, candidates, near);
            count += (size_t)__builtin_popcount(near);
        }
    }
    return count;
}

static bool pair_clumps(const dem_state *dem, dem_block *block, dem_workspace *work, clv_pair pair,
                        clv_error *error) {
    clump_scratch *scratch = work->scratch;
    sphere_cloud facing[2] = {cloud_in_slot(scratch, 0, 0), cloud_in_slot(scratch, 1, 0)};
    clv_vec3 a_to_b = clv_sub(work->bounds[pair.b].centre, work->bounds[pair.a].centre);
    if (!find_facing(dem, work, pair, a_to_b, facing)) {
        return true;
    }
    size_t tests = facing[0].count * lane_packs(facing[1].count);
    if (!reserve_sites(block->lists, scratch, facing[0].count + facing[1].count, error) ||
        !CLV_RESERVE(scratch->tests, scratch->test_capacity, (tests + 1) * (1 + LANES), error)) {
        return false;
    }
    block->effort += (double)(2 * tests);
    uint32_t *features = scratch->tests + tests;
    test_facing(facing, a_to_b, margin_of(dem, work, pair.a) + margin_of(dem, work, pair.b), scratch->tests);
    size_t count = name_features(facing, scratch->tests, features);
    if (!reserve_ball_candidates(block, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const ball_at_rebuild *a = ball_of(dem, block, work, pair.a, features[i] >> 16U);
        const ball_at_rebuild *b = ball_of(dem, block, work, pair.b, features[i] & UINT16_MAX);
        pair_balls(dem, block, a, b, features[i]);
    }
    return true;
}

static bool pair_clump_with_wall(const dem_state *dem, dem_block *block, dem_workspace *work, uint32_t wall,
                                 uint32_t member, clv_error *error) {
    const sphere_cloud cloud = cloud_of(dem, work, member);
    double margin = margin_of(dem, work, member) + dem_wall_margin(&dem->walls[wall], dem->skin);
    if (!reserve_sites(block->lists, work->scratch, cloud.count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < cloud.count; i++) {
        clv_vec3 centre =
            clv_add(work->bounds[member].centre, (clv_vec3){cloud.x[i], cloud.y[i], cloud.z[i]});
        if (dem_wall_is_within(&dem->walls[wall], centre, cloud.radius[i] + margin) &&
            !pair_with_wall(dem, block, work, wall, ball_of(dem, block, work, member, i), i, margin, error)) {
            return false;
        }
    }
    return true;
}

static bool close_sites(const dem_block *block, clv_error *error) {
    ball_lists *lists = block->lists;
    size_t padded = lane_packs(lists->site_count) * LANES;
    for (size_t site = lists->site_count; site < padded; site++) {
        set_site(lists, site, block->first, (clv_vec3){0}, 0);
    }
    return CLV_RESERVE(lists->shifts, lists->shift_capacity, 4 * padded + 1, error) &&
           CLV_RESERVE(lists->arms, lists->arm_capacity, 4 * padded + 1, error);
}

static bool list_clumps(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    if (!start_lists(block, error) || !place_members(dem, work, error)) {
        return false;
    }
    size_t spheres = most_spheres(dem->world);
    size_t effort = 3 * spheres * work->member_count + (10 + spheres / 4) * work->search.pair_count;
    block->effort += (double)effort;
    for (size_t i = 0; i < work->search.pair_count; i++) {
        if (!pair_clumps(dem, block, work, work->search.pairs[i], error)) {
            return false;
        }
    }
    return list_walls(dem, block, work, pair_clump_with_wall, error) && close_sites(block, error);
}

static void move_sites(const real *poses, const ball_lists *lists) {
    for (size_t p = 0; p < lane_packs(lists->site_count); p++) {
        const site_pack *pack = &lists->sites[p];
        lane3 at_rebuild = {lane_load(pack->x), lane_load(pack->y), lane_load(pack->z)};
        lane3 swing = lane3_swing(lane4_gather(poses + 4, POSE_WIDTH, pack->body), at_rebuild);
        lane3 shift = lane3_add(lane4_gather(poses, POSE_WIDTH, pack->body).vector, swing);
        real *shifts[LANES];
        real *arms[LANES];
        for (size_t k = 0; k < LANES; k++) {
            shifts[k] = lists->shifts + 4 * (p * LANES + k);
            arms[k] = lists->arms + 4 * (p * LANES + k);
        }
        lane4_write(shifts, 0, shift, lane_load(pack->radius));
        lane4_write(arms, 0, lane3_add(at_rebuild, swing), lane_load(pack->radius));
    }
}

static void collide_clumps(dem_pass *pass) {
    const ball_lists *lists = pass->block->lists;
    move_sites(pass->poses, lists);
    const site_tables tables = {lists->shifts, lists->arms, lists->sites};
    collide_balls(pass, &tables);
}

static const dem_geometry clump_geometry = {
    .block_size = clump_block_size,
    .find_candidates = list_clumps,
    .find_contacts = collide_clumps,
    .free_lists = free_ball_lists,
    .free_scratch = free_clump_scratch,
};
