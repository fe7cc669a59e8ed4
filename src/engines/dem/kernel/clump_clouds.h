/* Which spheres of two clumps are near each other. Only those of each that face the other are tested. All of
 * it is in the kernel's precision, so a margin must allow for rounding. */
#pragma once

#include "engines/dem/kernel/ball_neighbours.h"

/* Spheres about a centre of mass, in whole packs of lanes. The last is filled with spheres that reach
 * nothing.
 */
typedef struct sphere_cloud {
    real *x, *y, *z, *radius;
    size_t count;
} sphere_cloud;

/* Clouds side by side, each in a slot of `stride` places. */
typedef struct cloud_slots {
    real *values;
    size_t stride;
} cloud_slots;

static size_t most_spheres(const clv_world *world) {
    size_t most = 1;
    for (size_t i = 0; i < world->shape_count; i++) {
        most = world->shapes[i].sphere_count > most ? world->shapes[i].sphere_count : most;
    }
    return most;
}

static inline const clv_shape *shape_of(const dem_state *dem, uint32_t body) {
    return &dem->world->shapes[dem->bodies[body].shape];
}

static inline sphere_cloud cloud_in_slot(const cloud_slots *slots, size_t slot, size_t count) {
    size_t stride = slots->stride;
    real *x = slots->values + 4 * stride * slot;
    return (sphere_cloud){x, x + stride, x + 2 * stride, x + 3 * stride, count};
}

LANE_INLINE lane3 cloud_centres(const sphere_cloud *cloud, size_t at) {
    return (lane3){lane_load(cloud->x + at), lane_load(cloud->y + at), lane_load(cloud->z + at)};
}

static void free_shape_clouds(const clv_world *world, void *shape_data) {
    (void)world;
    cloud_slots *shapes = shape_data;
    free(shapes->values);
    free(shapes);
}

/* A slot for each shape, at size 1 and in its own frame. */
static void *make_shape_clouds(const clv_world *world, clv_error *error) {
    cloud_slots *shapes = clv_allocate(1, sizeof *shapes, error);
    if (!shapes) {
        return NULL;
    }
    shapes->stride = (lane_packs(most_spheres(world)) + 1) * LANES;
    shapes->values = clv_allocate_aligned(4 * shapes->stride * world->shape_count, sizeof(real), error);
    if (!shapes->values) {
        free_shape_clouds(world, shapes);
        return NULL;
    }
    for (size_t k = 0; k < world->shape_count; k++) {
        const sphere_cloud cloud = cloud_in_slot(shapes, k, world->shapes[k].sphere_count);
        for (uint32_t i = 0; i < shapes->stride; i++) {
            const clv_sphere sphere =
                i < cloud.count ? world->shapes[k].spheres[i] : (clv_sphere){.radius = NAN};
            cloud.x[i] = (real)sphere.centre.x;
            cloud.y[i] = (real)sphere.centre.y;
            cloud.z[i] = (real)sphere.centre.z;
            cloud.radius[i] = (real)sphere.radius;
        }
    }
    return shapes;
}

/* Fills a slot with a body's spheres, in the world's directions. */
static inline sphere_cloud place_cloud(const dem_state *dem, uint32_t body, clv_quat orientation,
                                       const cloud_slots *slots, size_t slot) {
    size_t count = shape_of(dem, body)->sphere_count;
    const sphere_cloud from = cloud_in_slot(dem->shape_data, dem->bodies[body].shape, count);
    const sphere_cloud to = cloud_in_slot(slots, slot, count);
    const lane4 turn = {lane3_of((clv_vec3){orientation.x, orientation.y, orientation.z}),
                        lane_of(orientation.w)};
    lane size = lane_of(dem->bodies[body].size);
    for (size_t at = 0; at < count; at += LANES) {
        lane3 own = lane3_scale(cloud_centres(&from, at), size);
        lane3 arm = lane3_add(own, lane3_swing(turn, own));
        lane_store(to.x + at, arm.x);
        lane_store(to.y + at, arm.y);
        lane_store(to.z + at, arm.z);
        lane_store(to.radius + at, lane_load(from.radius + at) * size);
    }
    return to;
}

/* How far the cloud reaches in a direction. */
LANE_INLINE real extent_along(const sphere_cloud *cloud, lane3 direction) {
    lane extent = lane_of(-INFINITY);
    for (size_t at = 0; at < cloud->count; at += LANES) {
        extent =
            lane_max(lane3_dot(cloud_centres(cloud, at), direction) + lane_load(cloud->radius + at), extent);
    }
    return lane_greatest(extent);
}

/* Writes the numbers of the spheres that reach beyond `depth` in a direction, and counts them. */
LANE_INLINE size_t find_facing(const sphere_cloud *cloud, lane3 direction, double depth, uint32_t *facing) {
    size_t count = 0;
    for (size_t at = 0; at < cloud->count; at += LANES) {
        lane reach = lane3_dot(cloud_centres(cloud, at), direction) + lane_load(cloud->radius + at);
        lane_choice kept = lane_choose(lane_less(lane_of(depth), reach));
        lane_number_chosen(facing + count, (uint32_t)at, kept);
        count += (size_t)__builtin_popcount(kept);
    }
    return count;
}

/* Writes the places where the packs with such spheres start, and counts them. */
LANE_INLINE size_t find_facing_packs(const sphere_cloud *cloud, lane3 direction, double depth,
                                     uint32_t *facing) {
    size_t count = 0;
    for (size_t at = 0; at < cloud->count; at += LANES) {
        lane reach = lane3_dot(cloud_centres(cloud, at), direction) + lane_load(cloud->radius + at);
        facing[count] = (uint32_t)at;
        count += lane_choose(lane_less(lane_of(depth), reach)) != 0;
    }
    return count;
}

/* Two clumps, and the room in which to compare them. A feature has the number of a's sphere above that of
 * b's.
 */
typedef struct cloud_search {
    sphere_cloud a, b;
    clv_vec3 a_to_b;
    uint32_t *facing; /* for the numbers of two slots */
    uint32_t *features;
    size_t feature_count, feature_capacity;
    double clearance; /* no two spheres that are not among the features are nearer */
} cloud_search;

static inline void test_facing(cloud_search *search, size_t sphere_count, size_t pack_count, double margin) {
    const sphere_cloud a = search->a;
    const sphere_cloud b = search->b;
    const uint32_t *spheres = search->facing;
    uint32_t *features = search->features;
    size_t count = 0;
    for (const uint32_t *at = spheres + sphere_count; at < spheres + sphere_count + pack_count; at++) {
        uint32_t first = *at;
        lane3 centres = lane3_add(cloud_centres(&b, first), lane3_of(search->a_to_b));
        lane radius = lane_load(b.radius + first) + lane_of(margin);
        for (size_t k = 0; k < sphere_count; k++) {
            uint32_t i = spheres[k];
            lane3 apart = lane3_sub(centres, lane3_of((clv_vec3){a.x[i], a.y[i], a.z[i]}));
            lane reach = radius + lane_of(a.radius[i]);
            lane_choice near = lane_choose(lane_less(lane3_dot(apart, apart), reach * reach));
            lane_number_chosen(features + count, i << 16U | first, near);
            count += (size_t)__builtin_popcount(near);
        }
    }
    search->feature_count = count;
}

/* Finds the pairs of spheres within the margin. Along the line of the centres, such a sphere must come within
 * the margin of the other body's foremost point. */
static bool find_features(cloud_search *search, double margin, clv_error *error) {
    double distance = clv_length(search->a_to_b);
    lane3 forward = lane3_of(clv_scale(search->a_to_b, distance > 0 ? 1 / distance : 0));
    lane3 backward = lane3_scale(forward, lane_of(-1));
    double extent_a = extent_along(&search->a, forward);
    double extent_b = extent_along(&search->b, backward);
    search->feature_count = 0;
    search->clearance = distance - extent_a - extent_b;
    if (search->clearance > margin) {
        return true;
    }
    search->clearance = margin;
    size_t spheres = find_facing(&search->a, forward, distance - margin - extent_b, search->facing);
    size_t packs =
        find_facing_packs(&search->b, backward, distance - margin - extent_a, search->facing + spheres);
    size_t most = (spheres * packs + 1) * LANES;
    if (most > search->feature_capacity &&
        !CLV_RESERVE(search->features, search->feature_capacity, most, error)) {
        return false;
    }
    test_facing(search, spheres, packs, margin);
    return true;
}
