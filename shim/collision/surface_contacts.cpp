#include "shim/collision/surface_contacts.h"

#include <algorithm>

#include "shim/collision/collector.h"

namespace clv {
namespace {

constexpr double PARALLEL = 1e-8; /* the squared sine between edges that only their ends can hold apart */

double radius_of(const Body &grain) {
    return grain.geometry->thickest * grain.size;
}

Convex hull_of(const Body &grain, const btTransform &place) {
    const std::vector<btVector3> &vertices = grain.geometry->surface->vertices;
    return {vertices.data(), static_cast<int>(vertices.size()), grain.geometry->blocks.data(), place,
            radius_of(grain)};
}

/* By how much the cores' extents overlap along a direction from b towards a. */
double overlap_along(Collector &collector, const btVector3 &direction) {
    return collector.extent_of(*collector.a, -direction) + collector.extent_of(*collector.b, direction) -
           direction.dot(collector.a->position() - collector.b->position());
}

/* For grains whose hulls overlap. Any direction is right, and a good one is fast. */
btVector3 guess_direction(Collector &collector, const std::vector<Contact> &last) {
    const btVector3 centres = (collector.a->position() - collector.b->position()).safeNormalize();
    btVector3 normals(0, 0, 0);
    for (const Contact &contact : last) {
        normals += contact.normal;
    }
    normals.safeNormalize();
    return overlap_along(collector, normals) < overlap_along(collector, centres) ? normals : centres;
}

size_t blocks_for(size_t features) {
    return (features + BATCH - 1) / BATCH;
}

} // namespace

double SurfaceSearch::collide(Collector &collector, Simplex &hulls, const std::vector<Contact> &last) {
    const Body &a = *collector.a;
    const Body &b = *collector.b;
    collector_ = &collector;
    for (const auto &[side, grain] : {std::pair(&a_, &a), std::pair(&b_, &b)}) {
        side->grain = grain;
        side->surface = &*grain->geometry->surface;
        side->place = grain->place();
    }
    const std::optional<Closest> apart =
        find_apart(hull_of(a, a_.place), hull_of(b, b_.place), collector.range, collector.kernels, hulls);
    if (apart && apart->gap > collector.range) {
        return apart->gap;
    }
    const double radii = radius_of(a) + radius_of(b);
    reach_ = btMax(collector.range + radii, 0.0);
    const btVector3 direction = apart ? apart->normal : guess_direction(collector, last);
    const double parted = find_caps(direction, reach_);
    if (parted <= reach_) {
        collide_vertices(a_, b_);
        collide_vertices(b_, a_);
        collide_vertex_pairs();
        collide_edge_pairs();
    }
    if (parted <= 0 && find_caps(direction, 0) <= 0) {
        collide_crossings();
    }
    return parted - radii;
}

/* Returns how far apart the cores are along the direction. If that is within reach, lists the features that
 * are. */
double SurfaceSearch::find_caps(const btVector3 &direction, double reach) {
    const Body &a = *a_.grain;
    const Body &b = *b_.grain;
    const double between = direction.dot(a.position() - b.position());
    const double extent_b = collector_->extent_of(b, direction);
    const Cap cap = collector_->cap_of(a, -direction, between - extent_b - reach);
    const double parted = between - extent_b - cap.extent;
    if (parted <= reach) {
        list_features(a_, cap);
        list_features(b_, collector_->cap_of(b, direction, between - cap.extent - reach));
        place_features(a_);
        place_features(b_);
    }
    return parted;
}

/* A feature is listed by the first of its corners that lies in the cap. */
void SurfaceSearch::list_features(Side &side, const Cap &cap) {
    listed_.resize(std::max(listed_.size(), side.surface->vertices.size()));
    uint8_t *listed = listed_.data();
    size_t most = 0;
    for (const int32_t vertex : cap) {
        const Surface::Features features = side.surface->at(vertex);
        prefetch(features.first, (features.last - features.first) * sizeof(Feature));
        most += features.last - features.first;
    }
    Feature *next[FEATURE_KINDS];
    for (const FeatureKind kind : {VERTICES, EDGES, TRIANGLES}) {
        std::vector<Feature> &features = side.lists[kind].features;
        features.resize(std::max(features.size(), most + BATCH));
        next[kind] = features.data();
    }
    for (const int32_t vertex : cap) {
        for (const Feature &own : side.surface->at(vertex, VERTICES)) {
            *next[VERTICES]++ = own;
        }
        for (const Feature &edge : side.surface->at(vertex, EDGES)) {
            *next[EDGES] = edge;
            next[EDGES] += 1 - listed[edge.corners[1]];
        }
        for (const Feature &triangle : side.surface->at(vertex, TRIANGLES)) {
            *next[TRIANGLES] = triangle;
            next[TRIANGLES] += 1 - (listed[triangle.corners[1]] | listed[triangle.corners[2]]);
        }
        listed[vertex] = 1;
    }
    for (const int32_t vertex : cap) {
        listed[vertex] = 0;
    }
    for (const FeatureKind kind : {VERTICES, EDGES, TRIANGLES}) {
        std::fill_n(next[kind], BATCH, Feature{});
        side.lists[kind].count = next[kind] - side.lists[kind].features.data();
    }
}

/* About a's centre, where single precision is good enough. */
void SurfaceSearch::place_features(Side &side) const {
    const btMatrix3x3 &basis = side.place.getBasis();
    const btVector3 origin = side.place.getOrigin() - a_.place.getOrigin();
    const Quad place[] = {quad_of(basis[0], origin.x()), quad_of(basis[1], origin.y()),
                          quad_of(basis[2], origin.z())};
    for (const FeatureKind kind : {VERTICES, EDGES, TRIANGLES}) {
        FeatureList &list = side.lists[kind];
        list.blocks.resize(std::max(list.blocks.size(), blocks_for(list.count)));
        collector_->kernels.place_features(kind, list.features.data(), blocks_for(list.count),
                                           side.surface->points.data(), place, list.blocks.data());
    }
}

/* Calls found(probe, other) for each pair of features that passes. */
template <class Found>
void SurfaceSearch::sieve(Meeting meeting, const FeatureList &probes, const FeatureList &others,
                          const Found &found) {
    hits_.resize(std::max(hits_.size(), probes.count * BATCH));
    for (size_t block = 0; block < blocks_for(others.count); block++) {
        const size_t count =
            collector_->kernels.sieve[meeting](probes.blocks.data(), probes.count, others.blocks[block],
                                               static_cast<float>(reach_), hits_.data());
        for (size_t i = 0; i < count; i++) {
            const size_t other = block * BATCH + hits_[i] % BATCH;
            if (other < others.count) {
                found(probes.features[hits_[i] / BATCH], others.features[other]);
            }
        }
    }
}

/* `point` is on the core of `side`, at `distance` along `normal` from the core of the other. */
void SurfaceSearch::add_contact(const Side &side, const btVector3 &point, const btVector3 &normal,
                                double distance) const {
    const double radius_a = radius_of(*a_.grain);
    const double gap = distance - radius_a - radius_of(*b_.grain);
    if (&side == &a_) {
        collector_->add_nearest(point - normal * radius_a, normal, gap);
    } else {
        collector_->add_nearest(point - normal * (distance - radius_a), -normal, gap);
    }
}

void SurfaceSearch::collide_vertices(const Side &side, const Side &other) {
    const FeatureList &vertices = side.lists[VERTICES];
    sieve(VERTEX_AND_TRIANGLE, vertices, other.lists[TRIANGLES],
          [&](const Feature &vertex, const Feature &triangle) {
              const btVector3 point = side.corner(vertex, 0);
              const btVector3 origin = other.corner(triangle, 0);
              const btVector3 across =
                  (other.corner(triangle, 1) - origin).cross(other.corner(triangle, 2) - origin);
              const btVector3 normal = across.normalized();
              if (across.length2() > 0 && side.surface->vertex_faces(vertex.corners[0], side.own(-normal))) {
                  add_contact(side, point, normal, normal.dot(point - origin));
              }
          });
    sieve(VERTEX_AND_EDGE, vertices, other.lists[EDGES], [&](const Feature &vertex, const Feature &edge) {
        const btVector3 point = side.corner(vertex, 0);
        const btVector3 origin = other.corner(edge, 0);
        const btVector3 along = other.corner(edge, 1) - origin;
        const btVector3 offset = point - origin - along * (along.dot(point - origin) / along.length2());
        const double distance = offset.length();
        const btVector3 normal = offset / distance;
        if (distance > 0 && side.surface->vertex_faces(vertex.corners[0], side.own(-normal)) &&
            other.surface->edge_faces(edge, other.own(normal))) {
            add_contact(side, point, normal, distance);
        }
    });
}

void SurfaceSearch::collide_vertex_pairs() {
    sieve(VERTEX_AND_VERTEX, a_.lists[VERTICES], b_.lists[VERTICES],
          [&](const Feature &of_a, const Feature &of_b) {
              const btVector3 point = a_.corner(of_a, 0);
              const btVector3 offset = point - b_.corner(of_b, 0);
              const double distance = offset.length();
              const btVector3 normal = offset / distance;
              if (distance > 0 && a_.surface->vertex_faces(of_a.corners[0], a_.own(-normal)) &&
                  b_.surface->vertex_faces(of_b.corners[0], b_.own(normal))) {
                  add_contact(a_, point, normal, distance);
              }
          });
}

void SurfaceSearch::collide_edge_pairs() {
    sieve(EDGE_AND_EDGE, a_.lists[EDGES], b_.lists[EDGES], [&](const Feature &of_a, const Feature &of_b) {
        const btVector3 origin_a = a_.corner(of_a, 0);
        const btVector3 origin_b = b_.corner(of_b, 0);
        const btVector3 along_a = a_.corner(of_a, 1) - origin_a;
        const btVector3 along_b = b_.corner(of_b, 1) - origin_b;
        const btVector3 across = along_a.cross(along_b);
        const double squared = across.length2();
        if (squared <= PARALLEL * along_a.length2() * along_b.length2()) {
            return;
        }
        const btVector3 apart = origin_a - origin_b;
        const btVector3 normal = across * ((apart.dot(across) < 0 ? -1 : 1) / btSqrt(squared));
        const double share = btClamped(along_b.triple(apart, across) / squared, 0.0, 1.0);
        if (a_.surface->edge_faces(of_a, a_.own(-normal)) && b_.surface->edge_faces(of_b, b_.own(normal))) {
            add_contact(a_, origin_a + along_a * share, normal, normal.dot(apart));
        }
    });
}

void SurfaceSearch::list_crossings(const Side &side, const Side &other) {
    sieve(EDGE_THROUGH_TRIANGLE, side.lists[EDGES], other.lists[TRIANGLES],
          [&](const Feature &edge, const Feature &pierced) {
              for (const Feature &triangle : side.surface->at(edge.corners[0], TRIANGLES)) {
                  if (triangle.corners[1] == edge.corners[1] || triangle.corners[2] == edge.corners[1]) {
                      const int32_t own = triangle.corners[3];
                      const int32_t others = pierced.corners[3];
                      crossings_.push_back(&side == &a_ ? std::pair(own, others) : std::pair(others, own));
                  }
              }
          });
}

void SurfaceSearch::collide_crossings() {
    crossings_.clear();
    list_crossings(a_, b_);
    list_crossings(b_, a_);
    std::sort(crossings_.begin(), crossings_.end());
    crossings_.erase(std::unique(crossings_.begin(), crossings_.end()), crossings_.end());
    const Body &a = *a_.grain;
    const Body &b = *b_.grain;
    for (const auto &[index_a, index_b] : crossings_) {
        const Piece &of_a = a.geometry->pieces[index_a];
        const Piece &of_b = b.geometry->pieces[index_b];
        Simplex simplex;
        const Closest deepest =
            find_closest(convex_of(of_a, a_.place, a.size), convex_of(of_b, b_.place, b.size),
                         collector_->range, collector_->kernels, simplex);
        if (deepest.gap <= collector_->range && faces(a, index_a, -deepest.normal) &&
            faces(b, index_b, deepest.normal)) {
            collector_->add_patch(patch_key(index_a, index_b), deepest, radius_of(a), radius_of(b));
        } else if (deepest.gap < -radius_of(a) - radius_of(b)) {
            /* Surfaces that cut deep into each other have no exposed feature left, and part along their
             * normals. */
            btVector3 normal = b.getWorldTransform().getBasis() * of_b.outward() -
                               a.getWorldTransform().getBasis() * of_a.outward();
            collector_->add_point(deepest.core_a, normal.safeNormalize(), deepest.gap);
        }
    }
}

} // namespace clv
