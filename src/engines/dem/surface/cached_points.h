/* A contact moves over the surfaces far more slowly than it vibrates. So for a short way its points are
 * cached: each as a fixed point of a under a fixed plane of b, which is right to first order in the travel
 * and reads nothing of the meshes. */
#pragma once

#include "engines/dem/surface/pair.h"

/* The most by which a cached depth may differ from the true one, as a share of it. */
static const double depth_error_max = 0.002;

/* The travel over the depth, where another match is about to touch or to take load. */
static const double travel_beside_others = 0.02;

static double turning_mobility(const surface_body *body, clv_vec3 moment) {
    clv_vec3 inverse = body->inverse_inertia;
    return inverse.x * moment.x * moment.x + inverse.y * moment.y * moment.y +
           inverse.z * moment.z * moment.z;
}

static double contact_mass(const surface_pair *pair, const surface_body *a, const surface_body *b,
                           const surface_contact *contact) {
    clv_vec3 force = {0};
    clv_vec3 moment_b = {0};
    double total = 0;
    for (const surface_point *point = contact->points; point < contact->points + contact->count; point++) {
        force = clv_add_scaled(force, point->normal, point->share);
        moment_b = clv_add_scaled(moment_b, clv_cross(point->at, point->normal), point->share);
        total += point->share;
    }
    clv_vec3 moment_a = clv_rotate_back(pair->turn, clv_sub(moment_b, clv_cross(pair->centre, force)));
    double turning = turning_mobility(a, moment_a) + turning_mobility(b, moment_b);
    return total * total / (total * total * (a->inverse_mass + b->inverse_mass) + turning);
}

/* Caches the contact that has just been found, and sets the pair's mass. */
static void cache_contact(surface_pair *pair, const surface_body *a, const surface_body *b,
                          const surface_contact *contact) {
    pair->mass = contact_mass(pair, a, b, contact);
    if (contact->count > SURFACE_CACHED_MAX || pair->idle > 0) {
        return;
    }
    for (size_t i = 0; i < contact->count; i++) {
        const surface_point *point = &contact->points[i];
        clv_vec3 of_a = clv_add_scaled(point->at, point->normal, -point->depth / 2);
        pair->cached[i] = (cached_point){clv_rotate_back(pair->turn, clv_sub(of_a, pair->centre)),
                                         point->normal, clv_dot(point->normal, of_a) + point->depth};
    }
    /* The error is the slip times the angle turned: at most about travel^2 / reach. */
    double way = sqrt(depth_error_max * pair->deepest * surface_min(a->reach, b->size));
    if (pair->near.awake > contact->count) {
        way = surface_min(way, travel_beside_others * pair->deepest);
    }
    pair->cached_until = surface_min(pair->travel + way, pair->near.alarm);
}

/* Shares the load among several cached points and leaves them in order. False if one of them gets none. */
static bool share_cached(surface_pair *pair, const surface_body *a, const surface_body *b,
                         surface_contact *contact) {
    clv_share_load(contact, surface_min(a->size, b->size));
    if (contact->count != pair->loaded_count) {
        return false;
    }
    surface_point *points = contact->points;
    for (uint32_t i = 0; i < contact->count; i++) {
        while (points[i].match.a != i) {
            const surface_point displaced = points[points[i].match.a];
            points[points[i].match.a] = points[i];
            points[i] = displaced;
        }
    }
    pair->mass = contact_mass(pair, a, b, contact);
    return true;
}

/* The contact of a pair that has just been followed. False if it has to be found from the features. */
static inline bool surface_read_cache(surface_pair *pair, const surface_body *a, const surface_body *b,
                                      surface_contact *contact) {
    if (pair->travel >= pair->cached_until) {
        return false;
    }
    double deepest = 0;
    contact->count = pair->loaded_count;
    for (uint32_t i = 0; i < pair->loaded_count; i++) {
        const cached_point *cached = &pair->cached[i];
        clv_vec3 of_a = clv_add(pair->centre, clv_rotate(pair->turn, cached->of_a));
        double depth = cached->level - clv_dot(cached->normal, of_a);
        if (depth <= 0) {
            return false;
        }
        surface_point *point = &contact->points[i];
        point->match.a = i;
        point->at = clv_add_scaled(of_a, cached->normal, depth / 2);
        point->normal = cached->normal;
        point->depth = depth;
        point->share = 1;
        contact->predecessors[i] = (uint8_t)i;
        deepest = surface_max(deepest, depth);
    }
    contact->overlap = deepest;
    if (contact->count > 1 && !share_cached(pair, a, b, contact)) {
        return false;
    }
    pair->deepest = deepest;
    pair->safe_travel = pair->travel;
    return true;
}
