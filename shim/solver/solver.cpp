#include "shim/solver/solver.h"

#include <cmath>

#include "shim/adapter/parallel.h"

namespace clv {
namespace {

/* Iteration stops when a pass corrects the contacts' velocities, in the root mean square, by less than the
 * first share of what gravity adds in a step plus the second share of the grains' own speed. */
constexpr double GRAVITY_TOLERANCE = 1e-4;
constexpr double SPEED_TOLERANCE = 1e-6;
constexpr int FEWEST_ITERATIONS = 4;

constexpr double SLOP = 0.002;    /* the overlap that is left alone, over the smaller size */
constexpr double PUSH_RATE = 0.2; /* the share of an overlap that a step removes, as in Bullet */
constexpr int PUSH_ITERATIONS = 8;

constexpr size_t FEWEST_PARALLEL_SLABS = 4;

void set(Column &column, int lane, double value) {
    column.lane[lane] = static_cast<float>(value);
}

void set(Column (&columns)[3], int lane, const btVector3 &value) {
    for (int i = 0; i < 3; i++) {
        set(columns[i], lane, value[i]);
    }
}

btVector3 impulse_of(const Row &row, int lane) {
    return btVector3(row.axis[0].lane[lane], row.axis[1].lane[lane], row.axis[2].lane[lane]) *
           row.impulse.lane[lane];
}

/* A row's angular Jacobians, in the units of DeltaVelocity::turn. */
struct Turns {
    btVector3 a, b;

    double dot(const Turns &other) const {
        return a.dot(other.a) + b.dot(other.b);
    }
};

/* The mass that a pair of rows can share: the inverse of the larger eigenvalue of their mobility. */
double shared_mass(const Turns (&turns)[2], double inverse_masses) {
    const double first = turns[0].dot(turns[0]);
    const double second = turns[1].dot(turns[1]);
    const double coupling = turns[0].dot(turns[1]);
    const double spread = std::sqrt((first - second) * (first - second) / 4 + coupling * coupling);
    return 1 / (inverse_masses + (first + second) / 2 + spread);
}

/* Writes one contact's rows into a lane. */
class RowWriter {
public:
    RowWriter(const Scene &scene, const Constraint &constraint, const std::vector<btMatrix3x3> &to_turn,
              int lane)
        : contact_(*constraint.contact), constraint_(constraint),
          pair_(scene.coefficients(*constraint.a, *constraint.b)), to_turn_a_(to_turn[constraint.a->slot]),
          to_turn_b_(to_turn[constraint.b->slot]), arm_b_(constraint.arm_b()),
          gravity_(to_bullet(scene.settings.gravity)), lane_(lane) {
        btPlaneSpace1(contact_.normal, tangents_[0], tangents_[1]);
    }

    void write(Batch &batch) {
        const Body &a = *constraint_.a;
        const Body &b = *constraint_.b;
        const btVector3 before = a.velocity_before_at(contact_.arm) - b.velocity_before_at(arm_b_);
        const btVector3 unhindered = b.is_free() ? before : before + gravity_;
        const double inverse_masses = a.getInvMass() + b.getInvMass();
        batch.a[lane_] = a.slot;
        batch.b[lane_] = b.slot;
        set(batch.inverse_mass_a, lane_, a.getInvMass());
        set(batch.inverse_mass_b, lane_, b.getInvMass());

        const btVector3 &normal = contact_.normal;
        const double parting = target_normal_velocity(-normal.dot(before), -normal.dot(unhindered - before));
        const Turns along = write_row(batch.normal, normal, normal.dot(unhindered) - parting);
        set(batch.normal_mass, lane_, 1 / (inverse_masses + along.dot(along)));

        const Turns across[2] = {write_row(batch.tangents[0], tangents_[0], tangents_[0].dot(unhindered)),
                                 write_row(batch.tangents[1], tangents_[1], tangents_[1].dot(unhindered))};
        set(batch.tangent_mass, lane_, shared_mass(across, inverse_masses));
        set(batch.friction, lane_, pair_.friction);

        /* Aiming inside the slop lets the pushing come to an end. */
        const double slop = SLOP * constraint_.smaller_size();
        set(batch.push_bias, lane_,
            contact_.gap < -slop ? PUSH_RATE * (contact_.gap + slop / 2) : contact_.gap + slop);
    }

    void write(RollingBatch &batch) const {
        const btVector3 spin = constraint_.a->spin_before - constraint_.b->spin_before;
        Turns turns[2];
        for (int i = 0; i < 2; i++) {
            turns[i] = {to_turn_a_ * tangents_[i], to_turn_b_ * -tangents_[i]};
            write_turns(batch.rows[i], turns[i], tangents_[i].dot(spin), tangents_[i].dot(contact_.rolling));
        }
        set(batch.mass, lane_, shared_mass(turns, 0));
        set(batch.arm, lane_, pair_.rolling_friction * constraint_.reduced_radius());
    }

private:
    /* The least normal velocity that the contact may end with. Notes the rebound that an impact would earn.
     * `pull` is what gravity adds to the closing speed in a step; a velocity is that of a step's middle. */
    double target_normal_velocity(double closing, double pull) {
        const double gap = btMax(contact_.gap, 0.0);
        contact_.next_rebound = 0;
        if (contact_.rebound > 0) {
            return contact_.rebound;
        }
        /* Slower impacts cannot be told from lying still. */
        if (pair_.restitution > 0 && closing > 0 && closing * closing > gravity_.length2()) {
            const double now = closing + pull / 2;
            const double at_impact = std::sqrt(btMax(now * now + 2 * pull * gap, 0.0));
            contact_.next_rebound = btMax(pair_.restitution * at_impact - pull / 2, 0.0);
        }
        return -gap;
    }

    void write_turns(TurnRow &row, const Turns &turns, double bias, double impulse) const {
        set(row.turn_a, lane_, turns.a);
        set(row.turn_b, lane_, turns.b);
        set(row.bias, lane_, bias);
        set(row.impulse, lane_, impulse);
    }

    Turns write_row(Row &row, const btVector3 &axis, double bias) const {
        const Turns turns = {to_turn_a_ * contact_.arm.cross(axis), to_turn_b_ * axis.cross(arm_b_)};
        set(row.axis, lane_, axis);
        write_turns(row, turns, bias, axis.dot(contact_.impulse));
        return turns;
    }

    Contact &contact_;
    const Constraint &constraint_;
    const clv_shim_coefficients &pair_;
    const btMatrix3x3 &to_turn_a_, &to_turn_b_;
    btVector3 arm_b_, gravity_, tangents_[2];
    int lane_;
};

const Constraint *constraint_ahead(const Scene &scene, const std::vector<int32_t> &lanes, size_t lane) {
    const size_t ahead = lane + PREFETCH_AHEAD;
    return ahead < lanes.size() && lanes[ahead] != NO_CONTACT ? &scene.constraints[lanes[ahead]] : nullptr;
}

btVector3 vector_of(const float (&values)[4]) {
    return {values[0], values[1], values[2]};
}

} // namespace

template <class Task> void Solver::for_each_slab(const Task &task) {
    const int threads = slabs_.size() < FEWEST_PARALLEL_SLABS ? 1 : scene_.settings.threads;
    for (size_t parity = 0; parity < 2; parity++) {
        run_tasks((slabs_.size() + 1 - parity) / 2, threads, [&](size_t i) { task(2 * i + parity); });
    }
}

Sweep Solver::sweep(size_t slab, std::vector<DeltaVelocity> &changes) {
    Slab &rows = slabs_[slab];
    return {rows.batches.data(), rows.rolling.empty() ? nullptr : rows.rolling.data(), rows.batches.size(),
            changes.data()};
}

void Solver::start() {
    const double typical_speed = prepare_bodies();
    const double allowed =
        GRAVITY_TOLERANCE * to_bullet(scene_.settings.gravity).length() + SPEED_TOLERANCE * typical_speed;
    tolerance_ = allowed * allowed * static_cast<double>(scene_.constraints.size());
    converged_ = false;
    if (scene_.constraints.empty()) {
        slabs_.clear();
    } else {
        build_rows();
    }
}

/* Returns the root mean square of the grains' speeds. */
double Solver::prepare_bodies() {
    const size_t slots = scene_.grains.size() + 1;
    changes_.assign(slots, DeltaVelocity{});

    colours_.resize(slots);
    to_turn_.resize(slots, btMatrix3x3(0, 0, 0, 0, 0, 0, 0, 0, 0));
    double squares = 0;
    for (const Body &grain : scene_.grains) {
        if (grain.is_free()) {
            const btVector3 &inverse = grain.getInvInertiaDiagLocal();
            const btVector3 roots(std::sqrt(inverse.x()), std::sqrt(inverse.y()), std::sqrt(inverse.z()));
            to_turn_[grain.slot] = grain.getWorldTransform().getBasis().scaled(roots).transpose();
            squares += grain.travel_bound * grain.travel_bound;
        }
    }
    return std::sqrt(squares / static_cast<double>(slots));
}

void Solver::build_rows() {
    edges_.resize(scene_.constraints.size());
    run_blocks(edges_.size(), scene_.settings.threads, [&](size_t, size_t i) {
        const Constraint &constraint = scene_.constraints[i];
        const double x_a = constraint.a->position().x();
        const double x_b = constraint.b->is_free() ? constraint.b->position().x() : x_a;
        edges_[i] = {constraint.a->slot, constraint.b->slot, btMin(x_a, x_b), btMax(x_a, x_b)};
    });
    cut_into_slabs(edges_, lanes_);
    slabs_.resize(lanes_.size());
    const bool rolling = scene_.resists_rolling();
    for_each_slab([&](size_t slab) {
        colour(edges_, lanes_[slab], colours_);
        fill_slab(slab, rolling);
        scene_.kernels.warm_start(sweep(slab, changes_));
    });
}

void Solver::fill_slab(size_t index, bool rolling) {
    const std::vector<int32_t> &lanes = lanes_[index];
    Slab &slab = slabs_[index];
    Batch idle = {};
    RollingBatch idle_rolling = {};
    for (int lane = 0; lane < BATCH; lane++) {
        idle.normal_mass.lane[lane] = idle.tangent_mass.lane[lane] = idle_rolling.mass.lane[lane] = 1;
    }
    slab.batches.assign(lanes.size() / BATCH, idle);
    slab.rolling.assign(rolling ? slab.batches.size() : 0, idle_rolling);
    slab.overlaps = false;
    for (size_t i = 0; i < lanes.size(); i++) {
        if (const Constraint *next = constraint_ahead(scene_, lanes, i)) {
            next->prefetch();
        }
        if (lanes[i] == NO_CONTACT) {
            continue;
        }
        RowWriter writer(scene_, scene_.constraints[lanes[i]], to_turn_, static_cast<int>(i % BATCH));
        writer.write(slab.batches[i / BATCH]);
        if (rolling) {
            writer.write(slab.rolling[i / BATCH]);
        }
        slab.overlaps = slab.overlaps || slab.batches[i / BATCH].push_bias.lane[i % BATCH] < 0;
    }
}

void Solver::iterate(int passes) {
    for (int pass = 1; pass <= passes && !converged_; pass++) {
        for_each_slab(
            [&](size_t slab) { slabs_[slab].residual = scene_.kernels.relax(sweep(slab, changes_)); });
        double residual = 0;
        for (const Slab &slab : slabs_) {
            residual += slab.residual;
        }
        converged_ = pass >= FEWEST_ITERATIONS && residual <= tolerance_;
    }
    update_velocities();
}

void Solver::push_apart() {
    pushes_.assign(changes_.size(), DeltaVelocity{});
    if (std::any_of(slabs_.begin(), slabs_.end(), [](const Slab &slab) { return slab.overlaps; })) {
        for (int pass = 0; pass < PUSH_ITERATIONS; pass++) {
            for_each_slab([&](size_t slab) { scene_.kernels.push(sweep(slab, pushes_)); });
        }
    }
    for (Body &grain : scene_.grains) {
        grain.setPushVelocity(vector_of(pushes_[grain.slot].move));
        grain.setTurnVelocity(vector_of(pushes_[grain.slot].turn) * to_turn_[grain.slot]);
    }
}

void Solver::store_impulses() {
    for_each_slab([&](size_t slab) { store_slab(slab); });
}

void Solver::store_slab(size_t index) {
    const std::vector<int32_t> &lanes = lanes_[index];
    const Slab &slab = slabs_[index];
    for (size_t i = 0; i < lanes.size(); i++) {
        if (const Constraint *next = constraint_ahead(scene_, lanes, i)) {
            prefetch(next->contact, offsetof(Contact, patch));
        }
        if (lanes[i] == NO_CONTACT) {
            continue;
        }
        Contact &contact = *scene_.constraints[lanes[i]].contact;
        const Batch &batch = slab.batches[i / BATCH];
        const int lane = static_cast<int>(i % BATCH);
        contact.impulse = impulse_of(batch.normal, lane) + impulse_of(batch.tangents[0], lane) +
                          impulse_of(batch.tangents[1], lane);
        contact.next_rebound = batch.normal.impulse.lane[lane] > 0 ? contact.next_rebound : 0;
        if (!slab.rolling.empty()) {
            const TurnRow *rows = slab.rolling[i / BATCH].rows;
            btVector3 first;
            btVector3 second;
            btPlaneSpace1(contact.normal, first, second);
            contact.rolling = first * rows[0].impulse.lane[lane] + second * rows[1].impulse.lane[lane];
        }
    }
}

void Solver::update_velocities() {
    const btVector3 gravity = to_bullet(scene_.settings.gravity);
    run_blocks(scene_.grains.size(), scene_.settings.threads, [&](size_t, size_t i) {
        Body &grain = scene_.grains[i];
        if (grain.is_free()) {
            const DeltaVelocity &change = changes_[grain.slot];
            grain.setLinearVelocity(grain.velocity_before + gravity + vector_of(change.move));
            grain.setAngularVelocity(grain.spin_before + vector_of(change.turn) * to_turn_[grain.slot]);
        }
    });
}

} // namespace clv
