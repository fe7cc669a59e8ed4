/* Builds the solver's rows from contact points, a batch at a time. */
#pragma once

#include "shim/kernels/relax.h"

namespace clv {
namespace {

struct Axes {
    Triple of_row[3];
};

/* The normal and two tangents, with no branch (Duff and others 2017). */
CLV_INLINE Axes axes_around(const Triple &normal) {
    const Lanes sign = normal.z < 0 ? all(-1) : all(1);
    const Lanes scale = -1 / (sign + normal.z);
    const Lanes mixed = normal.x * normal.y * scale;
    return {{normal,
             {1 + sign * normal.x * normal.x * scale, sign * mixed, -sign * normal.x},
             {mixed, sign + normal.y * normal.y * scale, -normal.y}}};
}

struct BodyLanes {
    Matrix to_turn;
    Lanes inverse_mass;
};

CLV_INLINE BodyLanes gather_bodies(const Mobility *bodies, const int32_t *slots) {
    const QuadLanes x = gather(bodies, slots, 0);
    return {{x.vector, gather(bodies, slots, sizeof(Quad)).vector,
             gather(bodies, slots, 2 * sizeof(Quad)).vector},
            x.w};
}

/* The velocity along one row that a unit of impulse along the other gives by turning the bodies. */
CLV_INLINE Lanes turning(const TurnRow &one, const TurnRow &other, int first) {
    return dot(load(one.turn_a, first), load(other.turn_a, first)) +
           dot(load(one.turn_b, first), load(other.turn_b, first));
}

/* The lanes that pad a batch have no body that can move. */
CLV_INLINE Lanes mass_of(Lanes mobility) {
    return 1 / (mobility > 0 ? mobility : all(1));
}

/* The mass that a pair of rows can share: the inverse of the larger eigenvalue of their mobility. */
CLV_INLINE Lanes shared_mass(const TurnRow &one, const TurnRow &other, Lanes inverse_masses, int first) {
    const Lanes own = turning(one, one, first);
    const Lanes others = turning(other, other, first);
    const Lanes mean = (own + others) / 2;
    const Lanes per_mean = mass_of(mean); /* the squares of a fine grain's mobility would overflow */
    const Lanes unequal = (own - mean) * per_mean;
    const Lanes coupled = turning(one, other, first) * per_mean;
    return mass_of(inverse_masses + mean + mean * square_root(unequal * unequal + coupled * coupled));
}

/* Builds WIDTH lanes of a batch. */
class LaneBuilder {
public:
    CLV_INLINE LaneBuilder(Batch &batch, const RowSources &sources, const int32_t *points, int first)
        : batch_(batch), sources_(sources), points_(points), first_(first),
          a_(gather_bodies(sources.bodies, batch.a + first)),
          b_(gather_bodies(sources.bodies, batch.b + first)) {}

    /* Returns the lanes that start with an impulse. */
    CLV_INLINE Indices build_contact() {
        const QuadLanes arm_a = source(offsetof(RowSource, arm_a));
        const QuadLanes arm_b = source(offsetof(RowSource, arm_b));
        const QuadLanes normal = source(offsetof(RowSource, normal));
        const Triple velocity = source(offsetof(RowSource, velocity)).vector;
        const Triple impulse = source(offsetof(RowSource, impulse)).vector;
        const Axes axes = axes_around(normal.vector);
        const Indices pressing = dot(normal.vector, impulse) > 0;
        for (int i = 0; i < 3; i++) {
            const Triple &axis = axes.of_row[i];
            store(batch_.rows[i].axis, first_, axis);
            store(batch_.rows[i].turn_a, first_, a_.to_turn * cross(arm_a.vector, axis));
            store(batch_.rows[i].turn_b, first_, b_.to_turn * cross(axis, arm_b.vector));
            store(batch_.bias[i], first_, i == 0 ? normal.w : dot(axis, velocity));
            store(batch_.impulse[i], first_, pressing ? dot(axis, impulse) : Lanes{});
        }
        store(batch_.friction, first_, arm_a.w);
        store(batch_.push_bias, first_, arm_b.w);
        store(batch_.push, first_, Lanes{});
        build_masses();
        return pressing;
    }

    CLV_INLINE void build_rolling(RollingBatch &rolling, Indices pressing) const {
        const QuadLanes spin = gather(sources_.rolling, points_, offsetof(RollingSource, spin));
        const Triple impulse = gather(sources_.rolling, points_, offsetof(RollingSource, impulse)).vector;
        for (int i = 0; i < 2; i++) {
            const Triple axis = load(batch_.rows[i + 1].axis, first_);
            store(rolling.rows[i].turn_a, first_, a_.to_turn * axis);
            store(rolling.rows[i].turn_b, first_, b_.to_turn * (Triple{} - axis));
            store(rolling.bias[i], first_, dot(axis, spin.vector));
            store(rolling.impulse[i], first_, pressing ? dot(axis, impulse) : Lanes{});
        }
        store(rolling.mass, first_, shared_mass(rolling.rows[0], rolling.rows[1], Lanes{}, first_));
        store(rolling.arm, first_, spin.w);
    }

private:
    CLV_INLINE QuadLanes source(size_t offset) const {
        return gather(sources_.points, points_, offset);
    }

    CLV_INLINE void build_masses() {
        const Row *rows = batch_.rows;
        const Lanes inverse_masses = a_.inverse_mass + b_.inverse_mass;
        store(batch_.inverse_mass_a, first_, a_.inverse_mass);
        store(batch_.inverse_mass_b, first_, b_.inverse_mass);
        store(batch_.normal_mass, first_, mass_of(inverse_masses + turning(rows[0], rows[0], first_)));
        store(batch_.tangent_mass, first_, shared_mass(rows[1], rows[2], inverse_masses, first_));
        store(batch_.coupling[0], first_, turning(rows[0], rows[1], first_));
        store(batch_.coupling[1], first_, turning(rows[0], rows[2], first_));
    }

    Batch &batch_;
    const RowSources &sources_;
    const int32_t *points_;
    int first_;
    BodyLanes a_, b_;
};

inline void build_rows(const Sweep &sweep, const RowSources &sources) {
    for (size_t i = 0; i < sweep.count; i++) {
        Indices any_pressing = {};
        for (int first = 0; first < BATCH; first += WIDTH) {
            LaneBuilder builder(sweep.batches[i], sources, sources.lanes + i * BATCH + first, first);
            const Indices pressing = builder.build_contact();
            if (sweep.rolling) {
                builder.build_rolling(sweep.rolling[i], pressing);
            }
            any_pressing |= pressing;
        }
        sweep.states[i].idle = bits_of(any_pressing) == 0;
        if (!sweep.states[i].idle) {
            apply<3>(sweep, i, sweep.batches[i].impulse);
            if (sweep.rolling) {
                apply_rolling(sweep, i, sweep.rolling[i].impulse);
            }
        }
    }
}

} // namespace
} // namespace clv
