/* The passes of the contact solver.
 *
 * Solving one batch is a long chain: gather the bodies, find the rows' velocities, project the impulses, and
 * add their effect to the bodies. A processor cannot see far enough ahead to overlap two such chains. But the
 * batches of one colour share no moving body, so a pass takes them in runs, and gives each link of the chain
 * a short loop of its own over the run.
 *
 * A lane without normal impulse has no other impulse either, so a batch of such lanes needs only the velocity
 * of its normal row to show that it stays idle. */
#pragma once

#include "shim/kernels/lanes.h"

namespace clv {
namespace {

constexpr size_t RUN = 8; /* batches, whose rows stay in the first-level cache from one loop to the next */

struct Side {
    Triple move, turn;
};

CLV_INLINE Side gather_side(const DeltaVelocity *changes, const int32_t *slots) {
    return {gather(changes, slots, offsetof(DeltaVelocity, move)).vector,
            gather(changes, slots, offsetof(DeltaVelocity, turn)).vector};
}

CLV_INLINE void add_side(DeltaVelocity *changes, const int32_t *slots, const Side &side) {
    const Transposed moves = transpose(side.move);
    const Transposed turns = transpose(side.turn);
    for (int i = 0; i < 4; i++) {
        add_row(changes, slots + i, moves.rows[i], turns.rows[i]);
    }
}

/* The velocities of a batch's first ROWS rows, each added to its bias. */
template <int ROWS>
CLV_INLINE void measure(const Sweep &sweep, size_t index, const Column *bias, Column *velocities) {
    const Batch &batch = sweep.batches[index];
    for (int first = 0; first < BATCH; first += WIDTH) {
        Side a = gather_side(sweep.changes, batch.a + first);
        Lanes sums[ROWS];
        for (int i = 0; i < ROWS; i++) {
            sums[i] = add_dot(load(bias[i], first), load(batch.rows[i].turn_a, first), a.turn);
        }
        if (!sweep.states[index].one_sided) {
            const Side b = gather_side(sweep.changes, batch.b + first);
            a.move = a.move - b.move;
            for (int i = 0; i < ROWS; i++) {
                sums[i] = add_dot(sums[i], load(batch.rows[i].turn_b, first), b.turn);
            }
        }
        for (int i = 0; i < ROWS; i++) {
            store(velocities[i], first, sums[i] + dot(load(batch.rows[i].axis, first), a.move));
        }
    }
}

/* The sum of one member of each row, times the row's impulse. */
template <int ROWS, class AnyRow, class Member>
CLV_INLINE Triple weigh(const AnyRow *rows, Member member, const Column *impulses, int first) {
    Triple sum = load(rows[0].*member, first) * load(impulses[0], first);
    for (int i = 1; i < ROWS; i++) {
        sum = add_scaled(sum, load(rows[i].*member, first), load(impulses[i], first));
    }
    return sum;
}

template <int ROWS> CLV_INLINE void apply(const Sweep &sweep, size_t index, const Column *impulses) {
    const Batch &batch = sweep.batches[index];
    for (int first = 0; first < BATCH; first += WIDTH) {
        const Triple impulse = weigh<ROWS>(batch.rows, &Row::axis, impulses, first);
        add_side(sweep.changes, batch.a + first,
                 {impulse * load(batch.inverse_mass_a, first),
                  weigh<ROWS>(batch.rows, &Row::turn_a, impulses, first)});
        if (!sweep.states[index].one_sided) {
            add_side(sweep.changes, batch.b + first,
                     {impulse * -load(batch.inverse_mass_b, first),
                      weigh<ROWS>(batch.rows, &Row::turn_b, impulses, first)});
        }
    }
}

CLV_INLINE void apply_rolling(const Sweep &sweep, size_t index, const Column *impulses) {
    const Batch &batch = sweep.batches[index];
    const TurnRow *rows = sweep.rolling[index].rows;
    for (int first = 0; first < BATCH; first += WIDTH) {
        add_side(sweep.changes, batch.a + first,
                 {Triple{}, weigh<2>(rows, &TurnRow::turn_a, impulses, first)});
        add_side(sweep.changes, batch.b + first,
                 {Triple{}, weigh<2>(rows, &TurnRow::turn_b, impulses, first)});
    }
}

/* Signorini's condition: a contact pushes and never pulls. Returns the impulse that it added. */
CLV_INLINE Lanes project_normal(Lanes velocity, Lanes mass, Column &total, int first) {
    const Lanes before = load(total, first);
    const Lanes after = maximum(multiply_add(-mass, velocity, before), Lanes{});
    store(total, first, after);
    return after - before;
}

/* Coulomb's law: the two rows are projected on a disc together. They share one mass, because only then does
 * the impulse of a sliding contact end up opposite to its velocity. Returns the squared correction of
 * velocity. */
CLV_INLINE Lanes project_disc(const Lanes (&velocities)[2], Lanes mass, Lanes limit, Column *totals,
                              Column *added, int first) {
    const Lanes before[2] = {load(totals[0], first), load(totals[1], first)};
    const Lanes wanted[2] = {multiply_add(-mass, velocities[0], before[0]),
                             multiply_add(-mass, velocities[1], before[1])};
    const Lanes length = square_root(multiply_add(wanted[0], wanted[0], wanted[1] * wanted[1]));
    const Lanes share = limit / maximum(length, maximum(limit, all(1e-30F)));
    Lanes squares = {};
    for (int i = 0; i < 2; i++) {
        const Lanes after = wanted[i] * share;
        const Lanes change = after - before[i];
        store(totals[i], first, after);
        store(added[i], first, change);
        squares = multiply_add(change, change, squares);
    }
    return squares / (mass * mass);
}

/* Turns the velocities of the rows into the impulses to add. Returns the squared corrections of velocity. */
CLV_INLINE Lanes project(Batch &batch, BatchState &state, Column (&rows)[3]) {
    Lanes squares = {};
    Indices pressing = {};
    for (int first = 0; first < BATCH; first += WIDTH) {
        const Lanes mass = load(batch.normal_mass, first);
        const Lanes added = project_normal(load(rows[0], first), mass, batch.impulse[0], first);
        const Lanes total = load(batch.impulse[0], first);
        const Lanes sliding[2] = {multiply_add(load(batch.coupling[0], first), added, load(rows[1], first)),
                                  multiply_add(load(batch.coupling[1], first), added, load(rows[2], first))};
        const Lanes correction = added / mass;
        store(rows[0], first, added);
        pressing |= total > 0;
        squares += multiply_add(correction, correction,
                                project_disc(sliding, load(batch.tangent_mass, first),
                                             load(batch.friction, first) * total, batch.impulse + 1, rows + 1,
                                             first));
    }
    state.idle = bits_of(pressing) == 0;
    return squares;
}

CLV_INLINE Lanes relax_rolling(const Sweep &sweep, size_t index) {
    const Batch &batch = sweep.batches[index];
    RollingBatch &rolling = sweep.rolling[index];
    Column added[2];
    Lanes squares = {};
    for (int first = 0; first < BATCH; first += WIDTH) {
        const Triple a = gather_side(sweep.changes, batch.a + first).turn;
        const Triple b = gather_side(sweep.changes, batch.b + first).turn;
        Lanes spins[2];
        for (int i = 0; i < 2; i++) {
            spins[i] = add_dot(load(rolling.bias[i], first), load(rolling.rows[i].turn_a, first), a) +
                       dot(load(rolling.rows[i].turn_b, first), b);
        }
        squares += project_disc(spins, load(rolling.mass, first),
                                load(rolling.arm, first) * load(batch.impulse[0], first), rolling.impulse,
                                added, first);
    }
    apply_rolling(sweep, index, added);
    return squares;
}

CLV_INLINE bool any_closes(const Sweep &sweep, size_t index) {
    Column velocity;
    measure<1>(sweep, index, sweep.batches[index].bias, &velocity);
    Indices closing = {};
    for (int first = 0; first < BATCH; first += WIDTH) {
        closing |= load(velocity, first) < 0;
    }
    return bits_of(closing) != 0;
}

inline float relax(const Sweep &given, bool skip_idle) {
    const Sweep sweep = given; /* which no store can then alias */
    Lanes squares = {};
    for (size_t next = 0; next < sweep.count;) {
        size_t run[RUN];
        Column rows[RUN][3];
        size_t count = 0;
        for (bool ended = false; !ended && count < RUN; next++) {
            ended = sweep.states[next].ends_colour;
            if (!sweep.states[next].idle || (!skip_idle && any_closes(sweep, next))) {
                measure<3>(sweep, next, sweep.batches[next].bias, rows[count]);
                run[count++] = next;
            }
        }
        for (size_t i = 0; i < count; i++) {
            squares += project(sweep.batches[run[i]], sweep.states[run[i]], rows[i]);
        }
        for (size_t i = 0; i < count; i++) {
            apply<3>(sweep, run[i], rows[i]);
        }
        for (size_t i = 0; sweep.rolling && i < count; i++) {
            squares += relax_rolling(sweep, run[i]);
        }
    }
    float sum = 0;
    for (int i = 0; i < WIDTH; i++) {
        sum += squares[i];
    }
    return sum;
}

inline void push(const Sweep &given) {
    const Sweep sweep = given;
    for (size_t i = 0; i < sweep.count; i++) {
        Batch &batch = sweep.batches[i];
        Column row;
        measure<1>(sweep, i, &batch.push_bias, &row);
        Indices changed = {};
        for (int first = 0; first < BATCH; first += WIDTH) {
            const Lanes added =
                project_normal(load(row, first), load(batch.normal_mass, first), batch.push, first);
            store(row, first, added);
            changed |= added != 0;
        }
        if (bits_of(changed) != 0) {
            apply<1>(sweep, i, &row);
        }
    }
}

} // namespace
} // namespace clv
