/* The vertices, edges and triangles of a grain's mesh, arranged for finding those near a few vertices. */
#pragma once

#include <vector>

#include <LinearMath/btVector3.h>

#include "shim/kernels/kernels.h"

namespace clv {

class Surface {
public:
    struct Features {
        const Feature *first, *last;

        const Feature *begin() const {
            return first;
        }
        const Feature *end() const {
            return last;
        }
    };

    /* `corners` has three indices of vertices for each triangle. */
    Surface(const std::vector<btVector3> &given, const std::vector<int> &corners);

    /* Those that have this vertex, each with it as the first corner. The edges leave out hollows, which
     * nothing can touch. */
    Features at(int32_t vertex, FeatureKind kind) const {
        const uint32_t *start = &starts_[FEATURE_KINDS * vertex + kind];
        return {features_.data() + start[0], features_.data() + start[1]};
    }

    Features at(int32_t vertex) const {
        return {at(vertex, VERTICES).first, at(vertex, TRIANGLES).last};
    }

    /* Whether the surface faces along `direction` at a vertex, which no neighbour then shelters. */
    bool vertex_faces(int32_t vertex, const btVector3 &direction) const;

    /* Whether `direction` leaves the solid at an edge that its two triangles do not shelter. */
    bool edge_faces(const Feature &edge, const btVector3 &direction) const;

    std::vector<btVector3> vertices;
    std::vector<Quad> points; /* the vertices again */

private:
    btVector3 offset(int32_t from, int32_t to) const {
        return vertices[to] - vertices[from];
    }
    bool is_in_front(int32_t first, int32_t second, int32_t third, const btVector3 &direction) const;
    bool is_hollow(const Feature &edge) const;
    Feature vertex_feature(int32_t vertex, const std::vector<Feature> &fan) const;
    void add_edges(const std::vector<Feature> &fan);

    std::vector<Feature> features_;
    std::vector<uint32_t> starts_;
};

/* The cosine to a triangle's normal below which a direction comes from inside. */
constexpr double BEHIND = -0.5;

} // namespace clv
