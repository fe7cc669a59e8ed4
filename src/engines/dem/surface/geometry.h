/* The geometry of true surfaces, joined to the kernels of the including file's precision. Features are
 * culled in that precision, but a match is always probed in double.
 */
#pragma once

#include "engines/dem/kernel/pass.h"
#include "engines/dem/surface/active_pairs.h"
#include "engines/dem/surface/cached_points.h"
#include "engines/dem/surface/lists.h"
#include "engines/dem/surface/narrowphase.h"

static clv_vec3 member_position(const dem_pass *pass, const surface_member *member) {
    if (member->body.wall) {
        return clv_add(member->origin, pass->dem->walls[member->place & ~DEM_WALL_BIT].shift);
    }
    const real *pose = pass->poses + POSE_WIDTH * (size_t)member->place;
    return clv_add(member->origin, (clv_vec3){pose[0], pose[1], pose[2]});
}

/* Brings a copy of the member's body, or the body itself, to its published pose. */
LANE_INLINE void pose_member(const dem_pass *pass, const surface_member *member, surface_body *body) {
    body->position = member_position(pass, member);
    if (!body->wall) {
        const real *pose = pass->poses + POSE_WIDTH * (size_t)member->place;
        clv_quat turn = clv_quat_multiply((clv_quat){pose[7], pose[4], pose[5], pose[6]}, member->at_rebuild);
        /* Undoes the rounding of the published turn's length, to second order. */
        double unit = (3 - (turn.w * turn.w + turn.x * turn.x + turn.y * turn.y + turn.z * turn.z)) / 2;
        body->orientation = (clv_quat){unit * turn.w, unit * turn.x, unit * turn.y, unit * turn.z};
        body->axes = clv_mat3_of(body->orientation);
        const real *rates = (const real *)pass->dem->velocities[0] + VELOCITY_WIDTH * (size_t)member->place;
        double speed = clv_length((clv_vec3){rates[0], rates[1], rates[2]});
        double spin = clv_length((clv_vec3){rates[4], rates[5], rates[6]});
        body->stride = (speed + body->reach * spin) * pass->dem->dt;
    } else if (body->reach > 0) {
        body->orientation = pass->dem->walls[member->place & ~DEM_WALL_BIT].frame;
        body->axes = clv_mat3_of(body->orientation);
    }
}

static void move_members(const dem_pass *pass, surface_lists *lists) {
    for (size_t i = 0; i < lists->grain_count + pass->dem->wall_count; i++) {
        surface_body *body = &lists->members[i].body;
        clv_vec3 position = body->position;
        clv_quat orientation = body->orientation;
        pose_member(pass, &lists->members[i], body);
        lists->paths[i] += clv_distance(position, body->position) +
                           body->reach * surface_angle(orientation, body->orientation);
    }
}

/* The candidate pairs of two bodies stand for no feature: the first takes the first point, and so on. Each
 * takes over the springs of the point that it follows, so friction holds while a contact moves over the mesh.
 */
static void hand_on_springs(const dem_pass *pass, uint32_t first_candidate, const surface_contact *contact) {
    uint32_t *history_slots = pass->block->neighbours.history_slots + first_candidate;
    uint32_t inherited[SURFACE_LOADED_MAX];
    for (size_t i = 0; i < contact->count; i++) {
        inherited[i] = history_slots[contact->predecessors[i]];
    }
    for (size_t i = 0; i < contact->count; i++) {
        history_slots[i] = inherited[i];
    }
}

static void add_contact(dem_pass *pass, const surface_watch *watch, const surface_pair *pair,
                        const surface_body *a, const surface_body *b, const surface_contact *contact) {
    const surface_lists *lists = pass->block->lists;
    const dem_wall *wall = b->wall ? &pass->dem->walls[watch->b - lists->grain_count] : NULL;
    if (wall != pass->wall) {
        pass->apply_law(pass);
        pass->wall = wall;
    }
    double radius = wall ? a->size / 2 : a->size * b->size / (2 * (a->size + b->size));
    for (uint32_t i = 0; i < contact->count; i++) {
        const surface_point *point = &contact->points[i];
        clv_vec3 arm_b = clv_mat3_apply(&b->axes, point->at);
        const dem_contact_point contact_point = {.candidate = watch->first_candidate +
                                                              (pass->loads ? i : contact->predecessors[i]),
                                                 .normal = clv_mat3_apply(&b->axes, point->normal),
                                                 .arm_a = clv_add(arm_b, clv_sub(b->position, a->position)),
                                                 .arm_b = arm_b,
                                                 .overlap = point->depth,
                                                 .radius = radius};
        dem_add_shared_point(pass, &contact_point, point->share, contact->overlap, pair->mass);
    }
}

/* For a pair that has just been followed, and may touch. */
static void collide_pair(dem_pass *pass, const surface_watch *watch, surface_pair *pair,
                         const surface_body *a, const surface_body *b) {
    surface_lists *lists = pass->block->lists;
    surface_contact contact;
    if (surface_read_cache(pair, a, b, &contact)) {
        add_contact(pass, watch, pair, a, b, &contact);
    } else if (!surface_narrowphase(pair, a, b, &lists->scratch, &contact, pass->error)) {
        pass->failed = true;
    } else if (contact.count > 0) {
        cache_contact(pair, a, b, &contact);
        if (pass->loads) {
            hand_on_springs(pass, watch->first_candidate, &contact);
        }
        add_contact(pass, watch, pair, a, b, &contact);
    }
}

static void step_surfaces(dem_pass *pass, surface_lists *lists) {
    move_members(pass, lists);
    size_t count = follow_active(lists, find_active(lists));
    for (size_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count) {
            fetch_ahead(&pass->block->neighbours, lists, i);
        }
        const surface_watch *watch = &lists->watches[lists->active[i]];
        collide_pair(pass, watch, active_pair(lists, i), &lists->members[watch->a].body,
                     &lists->members[watch->b].body);
    }
}

/* Works on copies of the pairs, so that sampling changes nothing. */
static void sample_surfaces(dem_pass *pass, const surface_lists *lists) {
    near_list spare = {0};
    for (const surface_watch *watch = lists->watches; watch < lists->watches + lists->watch_count; watch++) {
        surface_body a = lists->members[watch->a].body;
        surface_body b = lists->members[watch->b].body;
        pose_member(pass, &lists->members[watch->a], &a);
        pose_member(pass, &lists->members[watch->b], &b);
        surface_pair pair = lists->pairs.items[watch->pair].pair;
        pair.near =
            (near_list){.items = spare.items, .capacity = spare.capacity, .direction = pair.near.direction};
        if (surface_follow(&pair, &a, &b) <= 0) {
            collide_pair(pass, watch, &pair, &a, &b);
        }
        spare = pair.near;
    }
    free(spare.items);
}

static void collide_surfaces(dem_pass *pass) {
    pass->shares_law = true;
    if (pass->loads) {
        step_surfaces(pass, pass->block->lists);
    } else {
        sample_surfaces(pass, pass->block->lists);
    }
    pass->apply_law(pass);
}

static const dem_geometry surface_geometry = {
    .block_size = clv_surface_block_size,
    .find_candidates = clv_surface_list,
    .find_contacts = collide_surfaces,
    .store_lists = clv_surface_store_lists,
    .free_lists = clv_surface_lists_free,
    .describe_shapes = clv_dem_solids_create,
    .free_shapes = clv_dem_solids_free,
};
