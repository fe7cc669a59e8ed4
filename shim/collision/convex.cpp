/* GJK (Gilbert, Johnson and Keerthi 1988), started from the last step's simplex.
 * It runs on the cores, which the margins keep apart. Where they do cross, Bullet's EPA finds the depth. */
#include "shim/collision/convex.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

#include "shim/collision/simplex.h"

namespace clv {
namespace {

constexpr int MOST_ITERATIONS = 48;
constexpr double TOLERANCE = 1e-7; /* of the distance; single precision picks vertices no better */

int furthest(const Convex &convex, const btVector3 &direction, const Kernels &kernels) {
    const btVector3 local = direction * convex.place.getBasis();
    if (convex.blocks) {
        int index = kernels.furthest(convex.blocks, (convex.vertex_count + BATCH - 1) / BATCH,
                                     static_cast<float>(local.x()), static_cast<float>(local.y()),
                                     static_cast<float>(local.z()));
        return index < convex.vertex_count ? index : 0;
    }
    int best = 0;
    for (int i = 1; i < convex.vertex_count; i++) {
        best = convex.vertices[i].dot(local) > convex.vertices[best].dot(local) ? i : best;
    }
    return best;
}

SimplexSolver::Corner corner_of(const Convex &a, int index_a, const Convex &b, int index_b) {
    const btVector3 on_a = a.place(a.vertices[index_a]);
    return {on_a, on_a - b.place(b.vertices[index_b]), index_a, index_b};
}

void remember(const SimplexSolver &solver, Simplex &simplex) {
    simplex.count = solver.count;
    for (int i = 0; i < simplex.count; i++) {
        simplex.a[i] = solver.corners[i].a;
        simplex.b[i] = solver.corners[i].b;
    }
}

/* A core as Bullet's EPA wants it, in the world's frame. */
class CoreShape : public btConvexInternalShape {
public:
    CoreShape(const Convex &convex, const Kernels &kernels) : convex_(convex), kernels_(kernels) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
    }
    btVector3 localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override {
        return convex_.place(convex_.vertices[furthest(convex_, direction, kernels_)]);
    }
    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions, btVector3 *vertices,
                                                           int count) const override {
        for (int i = 0; i < count; i++) {
            vertices[i] = localGetSupportingVertexWithoutMargin(directions[i]);
        }
    }
    void calculateLocalInertia(btScalar, btVector3 &inertia) const override {
        inertia.setZero();
    }
    const char *getName() const override {
        return "core";
    }

private:
    const Convex &convex_;
    const Kernels &kernels_;
};

Closest find_deepest(const Convex &a, const Convex &b, const Kernels &kernels) {
    const CoreShape core_a(a, kernels);
    const CoreShape core_b(b, kernels);
    const btTransform &world = btTransform::getIdentity();
    btVector3 apart = a.place.getOrigin() - b.place.getOrigin();
    apart.safeNormalize();
    btGjkEpaSolver2::sResults found;
    if (btGjkEpaSolver2::Penetration(&core_a, world, &core_b, world, apart, found, false) &&
        found.distance < 0) {
        return {found.witnesses[0], found.witnesses[1], found.normal, found.distance - a.radius - b.radius};
    }
    /* The cores just graze, which leaves EPA no volume to find a direction in. */
    const btVector3 corner = core_a.localGetSupportingVertexWithoutMargin(-apart);
    return {corner, corner, apart, -a.radius - b.radius};
}

} // namespace

std::optional<Closest> find_apart(const Convex &a, const Convex &b, double range, const Kernels &kernels,
                                  Simplex &simplex) {
    const double radii = a.radius + b.radius;
    SimplexSolver solver;
    solver.count = btClamped(simplex.count, 1, 3);
    for (int i = 0; i < solver.count; i++) {
        solver.corners[i] = corner_of(a, simplex.a[i], b, simplex.b[i]);
    }
    Closest closest = {};
    double distance = BT_LARGE_FLOAT;
    double at_least = 0;
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const btVector3 offset = solver.reduce();
        const double shorter = offset.length();
        if (shorter < TOLERANCE ||
            !(shorter < distance)) { /* only a separating plane is then to be trusted */
            return at_least > TOLERANCE ? std::optional(closest) : std::nullopt;
        }
        distance = shorter;
        remember(solver, simplex);
        const btVector3 on_a = solver.on_a();
        closest = {on_a, on_a - offset, offset / distance, distance - radii};
        SimplexSolver::Corner &corner = solver.corners[solver.count++];
        corner = corner_of(a, furthest(a, -offset, kernels), b, furthest(b, offset, kernels));
        at_least = closest.normal.dot(corner.offset);
        if (at_least - radii > range) {
            closest.gap = at_least - radii;
            break;
        }
        if (distance - at_least < TOLERANCE) {
            break;
        }
    }
    return closest;
}

Closest find_closest(const Convex &a, const Convex &b, double range, const Kernels &kernels,
                     Simplex &simplex) {
    const std::optional<Closest> apart = find_apart(a, b, range, kernels, simplex);
    return apart ? *apart : find_deepest(a, b, kernels);
}

} // namespace clv
