/* A grain's shape at size 1, which grains of every size share. */
#pragma once

#include <optional>
#include <vector>

#include <LinearMath/btTransform.h>

#include "shim/adapter/shim.h"
#include "shim/collision/surface.h"

namespace clv {

inline btVector3 to_bullet(clv_shim_vec v) {
    return {v.x, v.y, v.z};
}

inline clv_shim_vec from_bullet(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

inline Quad quad_of(const btVector3 &vector, double w = 0) {
    return {static_cast<float>(vector.x()), static_cast<float>(vector.y()), static_cast<float>(vector.z()),
            static_cast<float>(w)};
}

struct Ball {
    btVector3 centre;
    double radius;
};

/* A convex core, and all that lies within `radius` of it. */
struct Piece {
    std::vector<btVector3> vertices;
    std::vector<VertexBlock> blocks; /* the vertices again, where they are many enough to vectorise */
    double radius;
    Ball bound;

    /* Of a triangle; zero if it has no area. */
    btVector3 outward() const {
        const btVector3 normal = (vertices[1] - vertices[0]).cross(vertices[2] - vertices[0]);
        return normal.length2() > 0 ? normal.normalized() : normal;
    }
};

struct Geometry {
    enum Kind { SPHERES, HULLS, SURFACE };

    Kind kind;
    std::vector<Piece> pieces;       /* a surface has one for each triangle */
    std::vector<Ball> balls;         /* every vertex once, with its piece's radius */
    std::vector<VertexBlock> blocks; /* their centres again */
    double thickest = 0;             /* the largest of their radii */
    double reach = 0;
    double swing = 0; /* the furthest that a turn of one radian moves the outline */

    std::vector<int> corners; /* of a surface's triangles, as indices of balls */
    std::optional<Surface> surface;

    /* For each ball, a point deep in the solid that it is joined to by a straight line within the solid. */
    std::vector<btVector3> roots;

    explicit Geometry(const clv_shim_shape &shape);

    /* Only mesh walls need them. For a surface they cost its vertices times its triangles. */
    void find_roots();

    /* Whether the surface as a whole, and not just this piece, faces along `direction` where the piece
     * reaches furthest. An edge or corner that a neighbouring triangle shelters would trip a sliding grain.
     */
    bool faces(size_t piece, const btVector3 &direction) const;
};

} // namespace clv
