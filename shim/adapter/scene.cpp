#include "shim/adapter/scene.h"

#include "shim/adapter/parallel.h"

namespace clv {
namespace {

const Kernels &choose_kernels([[maybe_unused]] bool avx2) {
#ifdef CLV_HAVE_AVX2
    if (avx2) {
        return avx2_kernels;
    }
#endif
    return portable_kernels;
}

/* An impulse works against the mean of the velocities before and after it (Kelvin). */
double work_on(const Body &body, const btVector3 &arm, const Contact &contact) {
    const btVector3 velocity = (body.velocity_before + body.getLinearVelocity()) / 2;
    const btVector3 spin = (body.spin_before + body.getAngularVelocity()) / 2;
    return contact.impulse.dot(velocity + spin.cross(arm)) + contact.rolling.dot(spin);
}

void count(const Touch &touch, clv_shim_tally &tally) {
    const Contact &contact = *touch.contact;
    tally.overlap = btMax(tally.overlap, -contact.gap / touch.smaller_size());
    if (touch.loaded()) {
        const double by_b = work_on(*touch.b, touch.arm_b(), contact);
        tally.loaded++;
        tally.dissipated += by_b - work_on(*touch.a, contact.arm, contact);
        tally.wall_work += touch.b->is_wall() ? by_b : 0;
    }
}

struct TallyPart {
    clv_shim_tally tally = {};
    std::vector<const Touch *> on_walls;
};

void load_wall(const Touch &touch) {
    Wall &wall = const_cast<Wall &>(wall_of(*touch.b)); /* the scene's own */
    wall.force -= touch.contact->impulse;
    wall.torque -= touch.arm_b().cross(touch.contact->impulse) + touch.contact->rolling;
}

void note_velocity(Body &body) {
    body.velocity_before = body.getLinearVelocity();
    body.spin_before = body.getAngularVelocity();
}

double kinetic_energy(const Body &grain) {
    const btVector3 spin = grain.getAngularVelocity() * grain.getWorldTransform().getBasis();
    return (grain.getLinearVelocity().length2() / grain.getInvMass() +
            spin.dot(spin / grain.getInvInertiaDiagLocal())) /
           2;
}

} // namespace

Scene::Scene(const clv_shim_settings &given)
    : settings(given), kernels(choose_kernels(given.avx2)),
      on_grain(given.material_count * given.material_count), on_wall(on_grain) {}

bool Scene::resists_rolling() const {
    const auto resists = [](const clv_shim_coefficients &pair) { return pair.rolling_friction > 0; };
    return std::any_of(on_grain.begin(), on_grain.end(), resists) ||
           std::any_of(on_wall.begin(), on_wall.end(), resists);
}

double Scene::damp() {
    if (undamped == 1) {
        return 0;
    }
    double energy = 0;
    for (Body &grain : grains) {
        if (grain.is_free()) {
            energy += kinetic_energy(grain);
            grain.setLinearVelocity(grain.getLinearVelocity() * undamped);
            grain.setAngularVelocity(grain.getAngularVelocity() * undamped);
        }
    }
    return energy * (1 - undamped * undamped);
}

void Scene::note_velocities() {
    for (Body &grain : grains) {
        note_velocity(grain);
    }
    std::for_each(walls.begin(), walls.end(), note_velocity);
}

void Scene::take_tally() {
    std::vector<TallyPart> parts(block_count(touches.size()));
    run_blocks(touches.size(), settings.threads, [&](size_t block, size_t i) {
        touches[std::min(i + PREFETCH_AHEAD, touches.size() - 1)].prefetch();
        count(touches[i], parts[block].tally);
        if (touches[i].b->is_wall() && touches[i].loaded()) {
            parts[block].on_walls.push_back(&touches[i]);
        }
    });
    tally = {};
    for (Wall &wall : walls) {
        wall.force = wall.torque = {0, 0, 0};
    }
    for (const auto &[part, on_walls] : parts) {
        for (const Touch *touch : on_walls) {
            load_wall(*touch);
        }
        tally.loaded += part.loaded;
        tally.overlap = btMax(tally.overlap, part.overlap);
        tally.dissipated += part.dissipated;
        tally.wall_work += part.wall_work;
    }
}

void Scene::move_walls() {
    for (Wall &wall : walls) {
        wall.impulse += wall.force;
        wall.angular_impulse += wall.torque;
        wall.move();
    }
}

bool Scene::diverged() const {
    constexpr double ABSURD = 100; /* sizes or radians in a step */
    bool bounded = true;
    for (const Body &grain : grains) {
        bounded =
            bounded &&
            grain.getLinearVelocity().length2() + grain.getAngularVelocity().length2() < ABSURD * ABSURD &&
            grain.position().length2() < BT_LARGE_FLOAT;
    }
    return !bounded;
}

} // namespace clv
