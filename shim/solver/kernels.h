/* The vectorised inner loops, and the data that they work on. They see nothing of Bullet. */
#pragma once

#include <cstddef>
#include <cstdint>

namespace clv {

constexpr int BATCH = 8;

struct alignas(32) Column {
    float lane[BATCH];
};

struct VertexBlock {
    Column x, y, z;
};

/* What the contacts have added to a body's motion in this step. Solving for the change keeps single
 * precision enough at any speed. `turn` is the spin in the body's frame times the root of its inertia, so
 * that one vector serves a row both as its Jacobian and as its response. */
struct alignas(32) DeltaVelocity {
    float move[4];
    float turn[4];
};

/* Walls and fixed grains share this slot, which stays zero. */
constexpr int32_t STATIC_SLOT = 0;

struct TurnRow {
    Column turn_a[3], turn_b[3];
    Column bias; /* the velocity that the row would have with no contacts, less the one it must reach */
    Column impulse;
};

struct Row : TurnRow {
    Column axis[3];
};

/* Contacts that share no moving body. */
struct Batch {
    int32_t a[BATCH], b[BATCH];
    Column inverse_mass_a, inverse_mass_b;
    Row normal;
    Column normal_mass;
    Row tangents[2];
    Column tangent_mass, friction;
    Column push_bias, push;
};

struct RollingBatch {
    TurnRow rows[2];
    Column mass, arm;
};

struct Sweep {
    Batch *batches;
    RollingBatch *rolling; /* null where no material resists rolling */
    size_t count;
    DeltaVelocity *changes;
};

struct Kernels {
    /* The index of the vertex furthest along a direction. */
    int (*furthest)(const VertexBlock *blocks, int block_count, float x, float y, float z);

    /* Applies the impulses that the rows start with. */
    void (*warm_start)(const Sweep &sweep);

    /* One Gauss-Seidel pass. Returns the sum of the squares of the velocities that it corrected. */
    float (*relax)(const Sweep &sweep);

    /* One pass of the split impulses, which part overlapping bodies and leave them no speed. */
    void (*push)(const Sweep &sweep);
};

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;

} // namespace clv
