/* The state of a DEM run.
 *
 * The bodies are kept in blocks, each a compact region of space. A *listing* finds, for every block, the
 * *links*: the places where one of its bodies may touch another body or a wall before anything has moved by
 * half the skin. A step takes each block on its own from contacts to new positions. It reads the motion that
 * all bodies published in the step before, and publishes its own in a second buffer, so a step needs one
 * barrier. A link between two blocks is worked out by both, to the same bits, and each keeps the force on its
 * own body. Blocks depend on the grains alone, so the number of threads cannot change a result.
 *
 * Positions are an origin, fixed at the listing, plus a small shift. Only shifts reach single precision.
 *
 * Whatever outlasts a step and cannot be worked out again needs a column in stored.c. */
#pragma once

#include "engines/dem/laws/contact_law.h"
#include "engines/dem/wall.h"
#include "engines/dem/wet/state.h"
#include "neighbours/pairs.h"
#include "state/snapshot.h"

/* What stays the same between listings. */
typedef struct dem_body {
    clv_vec3 origin;
    double size, mass;
    uint64_t id;
    uint32_t rank; /* its place in id order */
    uint32_t shape, material;
    bool fixed;
} dem_body;

/* What every step changes. Each constant pads a vector to the four numbers that are published together. */
typedef struct dem_motion {
    clv_vec3 shift; /* from the origin */
    double radius;  /* half the size */
    clv_vec3 velocity;
    double inverse_mass; /* 0 for a fixed grain */
    clv_vec3 spin;
    double inverse_radius;
} dem_motion;

/* The rotation of a body that is not a sphere. */
typedef struct dem_rotor {
    clv_quat listed;   /* the orientation at the listing */
    clv_quat turned;   /* since then, in the world frame */
    clv_vec3 momentum; /* angular, in the world frame */
    double reach;      /* m */
    clv_vec3 inverse_inertia;
    double margin; /* how far a point of it may move before the links expire; at most half the skin */
} dem_rotor;

static inline clv_quat dem_orientation(const dem_rotor *rotor) {
    return clv_quat_normalise(clv_quat_multiply(rotor->turned, rotor->listed));
}

#define DEM_WALL_BIT 0x80000000U

/* A possible contact. These fields name it, and its history follows that name over listings. */
typedef struct dem_link {
    uint32_t a;       /* the body with the lower id */
    uint32_t b;       /* the other body, or DEM_WALL_BIT and a wall's place */
    uint32_t feature; /* tells apart the links of one pair */
} dem_link;

/* Rows of springs in the kernel's precision. */
typedef struct dem_history {
    unsigned char *rows;
    size_t count, capacity;
} dem_history;

/* Only the links that touched in the last step have a history, and it lies side by side, so that a step
 * streams through it. Each touch draws the next ticket; the last step's tickets number the rows. */
typedef struct dem_links {
    dem_link *items;
    uint32_t *tickets; /* of each link's latest touch; 0 for none */
    size_t count, capacity;
    dem_history history;
    uint32_t first_ticket; /* that of row 0 */
} dem_links;

/* Sums over the contacts of one step. */
typedef struct dem_tally {
    double touches, contacts;
    double overlap_max;
    double normal_j;   /* stored by compression */
    double springs_j;  /* stored in the sliding and rolling springs */
    double resisted_j; /* work against drag, dashpots, friction and those springs */
    double water_j;    /* work by bridges and outside loads */
} dem_tally;

typedef struct dem_block {
    uint32_t first, count; /* its bodies */
    uint32_t turn;         /* its place among the blocks while they were listed */
    clv_vec3 low, high;    /* their bounds at the listing, with their margins */
    dem_links links;
    void *lists;   /* the geometry's own */
    double effort; /* of the listing, in units of one link's test */
    dem_tally tally;
    dem_load *wall_loads; /* of its bodies on each wall, in the last step */
    size_t wall_capacity;
    double speed_max; /* of any point of its rotors, at the listing */

    /* The most of half the skin that a body has used, by moving or by a thinner margin. Not finite after a
     * blow-up.
     */
    double travel;
} dem_block;

/* One thread's scratch memory. */
typedef struct dem_workspace {
    /* While a block is listed: its bodies and then the others near it, and the near pairs among those. */
    uint32_t *members;
    clv_ball *bounds; /* with their margins */
    bool *fixed;
    size_t member_count, member_capacity, bound_capacity, fixed_capacity;
    clv_pair_search search;
    clv_triangle_list triangles; /* of a wall, near one ball */

    dem_links old_links;
    uint32_t *table;
    size_t table_capacity;

    dem_history next_history; /* changes places with that of each block stepped */
    void *loads;              /* force and torque on each body of a block */
    size_t load_capacity;
    void *scratch; /* the geometry's own */

    bool failed;
    clv_error error;
} dem_workspace;

typedef struct dem_state {
    const clv_world *world;
    const struct dem_kernels *kernels;
    const struct dem_geometry *geometry;
    void *shape_data; /* the geometry's own */
    double dt;
    clv_vec3 gravity;
    double damping; /* 1/s */
    dem_material_pairs material_pairs;
    dem_soil soil;
    struct dem_water *water; /* NULL without free water */
    bool periodic, has_fixed;
    bool round;           /* the grains are spheres, and have no rotors */
    bool mixed_materials; /* among the grains */
    size_t history_size;  /* bytes for a link */

    dem_body *bodies;
    dem_motion *motions; /* the start of one allocation that holds the published rows too */
    dem_rotor *rotors;
    uint32_t *places; /* of the bodies, in id order */
    size_t count, body_capacity, motion_capacity, rotor_capacity, place_capacity;
    uint64_t last_id; /* of the grains ever added, if there were any */
    bool had_grains;

    /* Published rows in the kernel's precision: see kernel/pass.h. Steps read [0] and write [1]. */
    void *poses[2], *velocities[2];

    dem_wall *walls; /* a removed wall keeps its place */
    size_t wall_count, wall_capacity;

    dem_block *blocks;
    size_t block_count;
    size_t blocked_count; /* the bodies in blocks */
    dem_workspace *workspaces;

    bool broken; /* a step has failed */
    double skin;
    double speed_max;  /* of the blocks, at the listing before */
    uint32_t age;      /* steps since the listing */
    uint32_t listings; /* since the blocks were drawn */
    double travel;

    uint64_t steps;
    dem_tally last; /* of the last step */
    double overlap_max, resisted_j, wall_work_j;
    double wrapped_j; /* see clv_dem_wrapping_work; up to the listing */
} dem_state;

/* After bodies have moved in memory. */
static inline void dem_index_bodies(const dem_state *dem) {
    for (uint32_t i = 0; i < dem->count; i++) {
        dem->places[dem->bodies[i].rank] = i;
    }
}

static inline bool dem_owns(const dem_block *block, uint32_t body) {
    return body - block->first < block->count;
}
