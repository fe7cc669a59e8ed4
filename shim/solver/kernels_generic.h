/* The kernels, written once for any width of vector. The file that includes this one first defines WIDTH,
 * the types Lanes and Indices, and the operations whose form depends on the processor. */
#pragma once

#include "shim/solver/kernels.h"

namespace clv {
namespace {

#define CLV_INLINE inline __attribute__((always_inline))

CLV_INLINE Lanes load(const Column &column, int first) {
    return *reinterpret_cast<const Lanes *>(column.lane + first);
}

CLV_INLINE void store(Column &column, int first, Lanes value) {
    *reinterpret_cast<Lanes *>(column.lane + first) = value;
}

CLV_INLINE Lanes all(float value) {
    return value - Lanes{};
}

struct Triple {
    Lanes x, y, z;
};

CLV_INLINE Triple load(const Column (&columns)[3], int first) {
    return {load(columns[0], first), load(columns[1], first), load(columns[2], first)};
}

CLV_INLINE Lanes dot(const Triple &a, const Triple &b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
}

CLV_INLINE void add_scaled(Triple &sum, const Triple &a, Lanes factor) {
    sum = {multiply_add(a.x, factor, sum.x), multiply_add(a.y, factor, sum.y),
           multiply_add(a.z, factor, sum.z)};
}

/* Transposes the four floats at `offset` in each lane's Change. */
CLV_INLINE Triple gather(const DeltaVelocity *changes, const int32_t *slots, int offset) {
    Lanes rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = load_row(changes, slots + i, offset);
    }
    Lanes xy01 = zip_low(rows[0], rows[1]);
    Lanes xy23 = zip_low(rows[2], rows[3]);
    return {low_pairs(xy01, xy23), high_pairs(xy01, xy23),
            low_pairs(zip_high(rows[0], rows[1]), zip_high(rows[2], rows[3]))};
}

CLV_INLINE void scatter(DeltaVelocity *const *targets, int offset, const Triple &value) {
    Lanes xy01 = zip_low(value.x, value.y);
    Lanes xy23 = zip_high(value.x, value.y);
    Lanes z01 = zip_low(value.z, value.z);
    Lanes z23 = zip_high(value.z, value.z);
    archive_row(targets, offset, low_pairs(xy01, z01));
    archive_row(targets + 1, offset, high_pairs(xy01, z01));
    archive_row(targets + 2, offset, low_pairs(xy23, z23));
    archive_row(targets + 3, offset, high_pairs(xy23, z23));
}

struct Side {
    Triple move, turn;
};

CLV_INLINE Side gather(const DeltaVelocity *changes, const int32_t *slots) {
    return {gather(changes, slots, offsetof(DeltaVelocity, move)),
            gather(changes, slots, offsetof(DeltaVelocity, turn))};
}

/* Threads share the still slot, so what is meant for it goes to a sink. */
CLV_INLINE void scatter(DeltaVelocity *changes, const int32_t *slots, const Side &side) {
    DeltaVelocity sink;
    DeltaVelocity *targets[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        targets[i] = slots[i] == STATIC_SLOT ? &sink : changes + slots[i];
    }
    scatter(targets, offsetof(DeltaVelocity, move), side.move);
    scatter(targets, offsetof(DeltaVelocity, turn), side.turn);
}

/* The bodies of WIDTH contacts of a batch, held in registers while their rows are solved. */
struct Bodies {
    const Batch &batch;
    int first;
    Side a, b;

    CLV_INLINE Bodies(const Batch &contacts, int first_lane, const DeltaVelocity *changes)
        : batch(contacts), first(first_lane), a(gather(changes, batch.a + first)),
          b(gather(changes, batch.b + first)) {}

    CLV_INLINE void put_back(DeltaVelocity *changes) const {
        scatter(changes, batch.a + first, a);
        scatter(changes, batch.b + first, b);
    }

    CLV_INLINE Lanes velocity(const TurnRow &row) const {
        return dot(load(row.turn_a, first), a.turn) + dot(load(row.turn_b, first), b.turn);
    }

    CLV_INLINE Lanes velocity(const Row &row) const {
        Triple relative = {a.move.x - b.move.x, a.move.y - b.move.y, a.move.z - b.move.z};
        return dot(load(row.axis, first), relative) + velocity(static_cast<const TurnRow &>(row));
    }

    CLV_INLINE void apply(const TurnRow &row, Lanes impulse) {
        add_scaled(a.turn, load(row.turn_a, first), impulse);
        add_scaled(b.turn, load(row.turn_b, first), impulse);
    }

    CLV_INLINE void apply(const Row &row, Lanes impulse) {
        Triple axis = load(row.axis, first);
        add_scaled(a.move, axis, impulse * load(batch.inverse_mass_a, first));
        add_scaled(b.move, axis, -impulse * load(batch.inverse_mass_b, first));
        apply(static_cast<const TurnRow &>(row), impulse);
    }
};

/* Signorini's condition: a contact pushes and never pulls. Returns the squared correction of velocity. */
CLV_INLINE Lanes relax_normal(Bodies &bodies, const Column &bias, Column &total) {
    const int first = bodies.first;
    Lanes mass = load(bodies.batch.normal_mass, first);
    Lanes before = load(total, first);
    Lanes excess = bodies.velocity(bodies.batch.normal) + load(bias, first);
    Lanes after = maximum(multiply_add(-mass, excess, before), Lanes{});
    store(total, first, after);
    bodies.apply(bodies.batch.normal, after - before);
    Lanes correction = (after - before) / mass;
    return correction * correction;
}

/* Coulomb's law: the two rows are projected on a disc together. They share one mass, because only then
 * does the impulse of a sliding contact end up opposite to its velocity. */
template <class AnyRow>
CLV_INLINE Lanes relax_disc(Bodies &bodies, AnyRow (&rows)[2], Lanes mass, Lanes limit) {
    const int first = bodies.first;
    Lanes before[2];
    Lanes wanted[2];
    for (int i = 0; i < 2; i++) {
        before[i] = load(rows[i].impulse, first);
        wanted[i] = multiply_add(-mass, bodies.velocity(rows[i]) + load(rows[i].bias, first), before[i]);
    }
    Lanes length = square_root(multiply_add(wanted[0], wanted[0], wanted[1] * wanted[1]));
    Lanes share = limit / maximum(maximum(length, limit), all(1e-30F));
    Lanes squares = {};
    for (int i = 0; i < 2; i++) {
        Lanes after = wanted[i] * share;
        Lanes added = after - before[i];
        store(rows[i].impulse, first, after);
        bodies.apply(rows[i], added);
        squares = multiply_add(added, added, squares);
    }
    return squares / (mass * mass);
}

inline void warm_start(const Sweep &sweep) {
    for (size_t i = 0; i < sweep.count; i++) {
        const Batch &batch = sweep.batches[i];
        for (int first = 0; first < BATCH; first += WIDTH) {
            Bodies bodies(batch, first, sweep.changes);
            bodies.apply(batch.normal, load(batch.normal.impulse, first));
            for (const Row &row : batch.tangents) {
                bodies.apply(row, load(row.impulse, first));
            }
            if (sweep.rolling) {
                for (const TurnRow &row : sweep.rolling[i].rows) {
                    bodies.apply(row, load(row.impulse, first));
                }
            }
            bodies.put_back(sweep.changes);
        }
    }
}

inline float relax(const Sweep &sweep) {
    Lanes squares = {};
    for (size_t i = 0; i < sweep.count; i++) {
        Batch &batch = sweep.batches[i];
        for (int first = 0; first < BATCH; first += WIDTH) {
            Bodies bodies(batch, first, sweep.changes);
            squares += relax_normal(bodies, batch.normal.bias, batch.normal.impulse);
            Lanes pressing = load(batch.normal.impulse, first);
            squares += relax_disc(bodies, batch.tangents, load(batch.tangent_mass, first),
                                  load(batch.friction, first) * pressing);
            if (sweep.rolling) {
                RollingBatch &rolling = sweep.rolling[i];
                squares += relax_disc(bodies, rolling.rows, load(rolling.mass, first),
                                      load(rolling.arm, first) * pressing);
            }
            bodies.put_back(sweep.changes);
        }
    }
    float sum = 0;
    for (int i = 0; i < WIDTH; i++) {
        sum += squares[i];
    }
    return sum;
}

inline void push(const Sweep &sweep) {
    for (size_t i = 0; i < sweep.count; i++) {
        Batch &batch = sweep.batches[i];
        for (int first = 0; first < BATCH; first += WIDTH) {
            Bodies bodies(batch, first, sweep.changes);
            relax_normal(bodies, batch.push_bias, batch.push);
            bodies.put_back(sweep.changes);
        }
    }
}

inline int furthest(const VertexBlock *blocks, int block_count, float x, float y, float z) {
    const Triple direction = {all(x), all(y), all(z)};
    Lanes best = all(-__builtin_inff());
    Indices best_start = {};
    for (int i = 0; i < block_count; i++) {
        for (int first = 0; first < BATCH; first += WIDTH) {
            const VertexBlock &block = blocks[i];
            Lanes along = dot({load(block.x, first), load(block.y, first), load(block.z, first)}, direction);
            best_start = along > best ? Indices{} + (i * BATCH + first) : best_start;
            best = maximum(along, best);
        }
    }
    int lane = highest_lane(best);
    return best_start[lane] + lane;
}

} // namespace
} // namespace clv
