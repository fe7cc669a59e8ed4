/* One grain with another or with a wall, followed from step to step. */
#pragma once

#include "engines/dem/surface/near.h"
#include "engines/dem/surface/share.h"

/* A grain or a wall, where it is now. */
typedef struct surface_body {
    clv_vec3 position;
    clv_quat orientation;
    clv_mat3 axes;
    const dem_solid *solid; /* NULL for a wall */
    const clv_wall *wall;
    const dem_mesh_wall *mesh_wall; /* of a mesh wall */
    double size;                    /* infinite for a wall */
    double reach;                   /* 0 for a wall that does not turn */
    double stride; /* the furthest that a point of it went in the last step; infinite for a wall */
    double inverse_mass;
    clv_vec3 inverse_inertia;
} surface_body;

enum { SURFACE_CACHED_MAX = 3 };

/* A loaded point as a fixed point of a under a fixed plane of b. */
typedef struct cached_point {
    clv_vec3 of_a; /* in metres in the frame of a */
    clv_vec3 normal;
    double level;
} cached_point;

/* What most steps read comes first. */
typedef struct surface_pair {
    clv_quat turn; /* of a in the frame of b, when last followed */
    clv_vec3 centre;
    double travel;      /* the longest path that a point of a has taken in the frame of b */
    double safe_travel; /* the travel before which nothing can touch */
    double deepest;     /* when last looked at */
    double mass;        /* that the contact's resultant accelerates, with the turning that it causes */
    uint32_t loaded_count;
    bool known;          /* false until it has been looked at, when it may overlap by any amount */
    double cached_until; /* the travel up to which the cached points stand in for the features */
    cached_point cached[SURFACE_CACHED_MAX];

    double idle; /* the part of `deepest` that carries no load */
    near_list near;
    float loaded[SURFACE_LOADED_MAX][3]; /* where its points were, if there were several */
} surface_pair;

/* The angle between two orientations that are close. */
static inline double surface_angle(clv_quat a, clv_quat b) {
    return 2 * clv_quat_length((clv_quat){a.w - b.w, a.x - b.x, a.y - b.y, a.z - b.z});
}

static inline void surface_place(surface_pair *pair, const surface_body *a, const surface_body *b) {
    const clv_vec3 *rows = b->axes.rows;
    clv_vec3 apart = clv_sub(a->position, b->position);
    pair->centre =
        clv_add_scaled(clv_add_scaled(clv_scale(rows[0], apart.x), rows[1], apart.y), rows[2], apart.z);
    pair->turn = clv_quat_multiply(clv_quat_inverse(b->orientation), a->orientation);
}

static inline surface_pair surface_start(const surface_body *a, const surface_body *b) {
    surface_pair pair = {0};
    surface_place(&pair, a, b);
    double distance = clv_length(pair.centre);
    pair.near.direction = distance > 0 ? clv_scale(pair.centre, 1 / distance) : (clv_vec3){0, 0, 1};
    if (!b->wall && distance > a->reach + b->reach) {
        pair.safe_travel = pair.near.expiry = distance - a->reach - b->reach;
        pair.known = true;
    }
    return pair;
}

/* Adds the way that the bodies have made. Returns how much further they can go before they may touch. */
static inline double surface_follow(surface_pair *pair, const surface_body *a, const surface_body *b) {
    clv_vec3 centre = pair->centre;
    clv_quat turn = pair->turn;
    surface_place(pair, a, b);
    pair->travel += clv_distance(centre, pair->centre) + a->reach * surface_angle(turn, pair->turn);
    return pair->safe_travel - pair->travel;
}
