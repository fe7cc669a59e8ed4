#include "shim/checkpoint/manifolds.h"

#include <map>
#include <tuple>

namespace clv {
namespace {

int32_t piece_of(const btCollisionObject *body, int index) {
    return body->getCollisionShape()->isCompound() ? index : -1;
}

clv_shim_point_row row_of(const btPersistentManifold &manifold, const btManifoldPoint &point) {
    clv_shim_point_row row = {};
    row.piece_a = piece_of(manifold.getBody0(), point.m_index0);
    row.piece_b = piece_of(manifold.getBody1(), point.m_index1);
    row.age = point.m_lifeTime;
    put(row.anchor_a, point.m_localPointA);
    put(row.anchor_b, point.m_localPointB);
    put(row.normal, point.m_normalWorldOnB);
    put(row.on_a, point.m_positionWorldOnA);
    put(row.on_b, point.m_positionWorldOnB);
    row.gap = point.m_distance1;
    row.impulse = point.m_appliedImpulse;
    row.friction_impulses[0] = point.m_appliedImpulseLateral1;
    row.friction_impulses[1] = point.m_appliedImpulseLateral2;
    put(row.friction_axes, point.m_lateralFrictionDir1);
    put(row.friction_axes + 3, point.m_lateralFrictionDir2);
    return row;
}

btManifoldPoint point_of(const clv_shim_point_row &row) {
    btManifoldPoint point(vector_at(row.anchor_a), vector_at(row.anchor_b), vector_at(row.normal), row.gap);
    point.m_index0 = row.piece_a;
    point.m_index1 = row.piece_b;
    point.m_lifeTime = row.age;
    point.m_appliedImpulse = row.impulse;
    point.m_appliedImpulseLateral1 = row.friction_impulses[0];
    point.m_appliedImpulseLateral2 = row.friction_impulses[1];
    point.m_lateralFrictionDir1 = vector_at(row.friction_axes);
    point.m_lateralFrictionDir2 = vector_at(row.friction_axes + 3);
    point.m_positionWorldOnA = vector_at(row.on_a);
    point.m_positionWorldOnB = vector_at(row.on_b);
    return point;
}

/* The two bodies and their pieces. Only a point tells which pieces of a compound a manifold is for. */
using Name = std::tuple<uint32_t, uint32_t, int32_t, int32_t>;

std::multimap<Name, btPersistentManifold *> take_names(btCollisionDispatcher &dispatcher,
                                                       const BodyIndex &body_index) {
    std::multimap<Name, btPersistentManifold *> named;
    for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
        btPersistentManifold &manifold = *dispatcher.getManifoldByIndexInternal(i);
        const bool empty = manifold.getNumContacts() == 0;
        named.emplace(Name{body_index.row_of(body_of(manifold.getBody0())),
                           body_index.row_of(body_of(manifold.getBody1())),
                           empty ? -1 : piece_of(manifold.getBody0(), manifold.getContactPoint(0).m_index0),
                           empty ? -1 : piece_of(manifold.getBody1(), manifold.getContactPoint(0).m_index1)},
                      &manifold);
        manifold.clearManifold();
    }
    return named;
}

} // namespace

void save_manifolds(const btCollisionDispatcher &dispatcher, const BodyIndex &body_index,
                    clv_shim_state &state) {
    std::vector<clv_shim_manifold_row> manifolds;
    std::vector<clv_shim_point_row> points;
    for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
        const btPersistentManifold &manifold = *dispatcher.getManifoldByIndexInternal(i);
        manifolds.push_back({body_index.row_of(body_of(manifold.getBody0())),
                             body_index.row_of(body_of(manifold.getBody1())),
                             static_cast<uint32_t>(manifold.getNumContacts())});
        for (int k = 0; k < manifold.getNumContacts(); k++) {
            points.push_back(row_of(manifold, manifold.getContactPoint(k)));
        }
    }
    fill(state.manifolds, manifolds);
    fill(state.points, points);
}

void load_manifolds(btCollisionDispatcher &dispatcher, const BodyIndex &body_index,
                    const clv_shim_state &state) {
    std::multimap<Name, btPersistentManifold *> unclaimed = take_names(dispatcher, body_index);
    std::vector<btPersistentManifold *> ordered;
    Reader points(state.points.rows, state.points.count);
    for (size_t i = 0; i < state.manifolds.count; i++) {
        const clv_shim_manifold_row &row = state.manifolds.rows[i];
        require(row.point_count <= MANIFOLD_CACHE_SIZE, "a manifold with too many points");
        btManifoldPoint own[MANIFOLD_CACHE_SIZE];
        std::generate_n(own, row.point_count, [&] { return point_of(points.next()); });
        const bool empty = row.point_count == 0;
        const auto found =
            unclaimed.find({row.a, row.b, empty ? -1 : own[0].m_index0, empty ? -1 : own[0].m_index1});
        if (found != unclaimed.end()) {
            for (uint32_t k = 0; k < row.point_count; k++) {
                found->second->addManifoldPoint(own[k]);
            }
            ordered.push_back(found->second);
            unclaimed.erase(found);
        }
    }
    for (const auto &[name, manifold] : unclaimed) {
        ordered.push_back(manifold);
    }
    for (size_t i = 0; i < ordered.size(); i++) {
        dispatcher.getInternalManifoldPointer()[i] = ordered[i];
        ordered[i]->m_index1a = static_cast<int>(i);
    }
}

} // namespace clv
