/* One moment of a run, with no trace of the engine that made it. Start it as {0}; it can be filled again. */
#pragma once

#include "shape/grain.h"
#include "state/grid.h"
#include "state/water.h"

/* A contact point that carries a load. */
typedef struct clv_contact {
    uint64_t grain;
    uint64_t other; /* a grain's id, or a wall's */
    bool on_wall;
    bool sliding;
    clv_vec3 point;
    clv_vec3 normal; /* from the other body towards `grain` */
    clv_vec3 force;  /* on `grain`, N */
    double overlap;  /* m */
} clv_contact;

/* A wall, and what the grains and the water do to it. Torques are about its origin at the time. */
typedef struct clv_wall_state {
    uint32_t id;
    clv_vec3 origin;
    clv_quat turn;          /* since it was added */
    clv_vec3 velocity;      /* of the origin */
    clv_vec3 force, torque; /* in the last step */

    /* Summed since it was added. Their change over a time gives the mean force and torque, which miss no
     * impact. */
    clv_vec3 impulse, angular_impulse;
} clv_wall_state;

/* Reads one grain where its engine keeps it. `index` counts in id order. */
typedef clv_grain clv_grain_reader(const void *engine, size_t index);

/* Adds one part of an engine's contacts and cohesive forces to the snapshot's. All the points between two
 * bodies are in the same part. */
struct clv_snapshot;
typedef bool clv_contact_reader(const void *engine, size_t part, struct clv_snapshot *snapshot,
                                clv_error *error);

typedef struct clv_snapshot {
    const clv_shape *shapes; /* borrowed */
    clv_grain *grains;       /* in id order */
    size_t grain_count, grain_capacity;

    /* A large sample of a running engine has these in place of `grains` and `contacts`, and lasts until the
     * engine next changes. */
    clv_grain_reader *read_grain;
    clv_contact_reader *read_contacts;
    size_t contact_parts;
    const void *engine;

    clv_contact *contacts;
    size_t contact_count, contact_capacity;
    clv_contact *cohesive_forces; /* of bonds and liquid bridges, which those of the contacts leave out */
    size_t cohesive_count, cohesive_capacity;
    clv_wall_state *walls; /* those that stand, in the order of adding */
    size_t wall_count, wall_capacity;
    clv_water_view water;
    clv_grid surface; /* from an engine that has heights in place of grains */
} clv_snapshot;

/* Suits a snapshot and a sample alike. */
static inline clv_grain clv_grain_at(const clv_snapshot *snapshot, size_t index) {
    return snapshot->read_grain ? snapshot->read_grain(snapshot->engine, index) : snapshot->grains[index];
}

/* The grain's index, or `grain_count` where it is not there. */
size_t clv_grain_index(const clv_snapshot *snapshot, uint64_t id);

/* Only where the snapshot has its `grains`. NULL where it is not there. */
const clv_grain *clv_find_grain(const clv_snapshot *snapshot, uint64_t id);

/* NULL where it does not stand. */
const clv_wall_state *clv_find_wall_state(const clv_snapshot *snapshot, uint32_t id);

/* Of the grains' ids, poses, velocities and water, of the water, and of the heights. */
uint64_t clv_snapshot_hash(const clv_snapshot *snapshot);
void clv_snapshot_free(clv_snapshot *snapshot);
