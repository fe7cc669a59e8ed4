/* GJK (Gilbert, Johnson and Keerthi 1988) on Bullet's simplex solver, started from the last step's simplex.
 * It runs on the cores, which the margins keep apart. Where they do cross, Bullet's EPA finds the depth. */
#include "shim/collision/convex.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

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

/* The index rides in the spare fourth component, and so survives the simplex solver's reordering. */
btVector3 labelled_vertex(const Convex &convex, int index) {
    btVector3 vertex = convex.place(convex.vertices[index]);
    vertex.setW(index);
    return vertex;
}

void remember(const btVoronoiSimplexSolver &solver, Simplex &simplex) {
    simplex.count = btMin(solver.numVertices(), 3);
    for (int i = 0; i < simplex.count; i++) {
        simplex.a[i] = static_cast<int>(solver.m_simplexPointsP[i].w());
        simplex.b[i] = static_cast<int>(solver.m_simplexPointsQ[i].w());
    }
}

/* Returns the offset between the closest points of the first `count` remembered pairs of vertices. */
btVector3 recall(const Convex &a, const Convex &b, const Simplex &simplex, int count,
                 btVoronoiSimplexSolver &solver) {
    solver.reset();
    for (int i = 0; i < count; i++) {
        const btVector3 on_a = labelled_vertex(a, simplex.a[i]);
        const btVector3 on_b = labelled_vertex(b, simplex.b[i]);
        solver.addVertex(on_a - on_b, on_a, on_b);
    }
    btVector3 offset;
    solver.closest(offset);
    return offset;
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

Closest find_closest(const Convex &a, const Convex &b, double range, const Kernels &kernels,
                     Simplex &simplex) {
    const double radii = a.radius + b.radius;
    btVoronoiSimplexSolver solver;
    btVector3 offset = recall(a, b, simplex, btMax(simplex.count, 1), solver);
    if (!(offset.length2() >= 0)) { /* the remembered triangle has collapsed to a line */
        offset = recall(a, b, simplex, 1, solver);
    }
    Closest closest = {};
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const double distance = offset.length();
        if (distance < TOLERANCE) {
            return find_deepest(a, b, kernels);
        }
        remember(solver, simplex);
        closest = {solver.m_cachedP1, solver.m_cachedP2, offset / distance, distance - radii};
        const btVector3 on_a = labelled_vertex(a, furthest(a, -closest.normal, kernels));
        const btVector3 on_b = labelled_vertex(b, furthest(b, closest.normal, kernels));
        const double at_least = closest.normal.dot(on_a - on_b);
        if (at_least - radii > range) {
            closest.gap = at_least - radii;
            break;
        }
        if (distance - at_least < TOLERANCE) {
            break;
        }
        solver.addVertex(on_a - on_b, on_a, on_b);
        if (!solver.closest(offset) || !(offset.length2() < distance * distance)) {
            return at_least < 0 ? find_deepest(a, b, kernels) : closest;
        }
    }
    return closest;
}

} // namespace clv
