#include "shim/collision/geometry.h"

#include <algorithm>

namespace clv {
namespace {

/* The last block is filled up with the first vertex, which the padding therefore never beats. */
std::vector<VertexBlock> blocks_of(const std::vector<btVector3> &vertices) {
    std::vector<VertexBlock> blocks((vertices.size() + BATCH - 1) / BATCH);
    for (size_t i = 0; i < blocks.size() * BATCH; i++) {
        const btVector3 &vertex = vertices[i < vertices.size() ? i : 0];
        blocks[i / BATCH].x.lane[i % BATCH] = static_cast<float>(vertex.x());
        blocks[i / BATCH].y.lane[i % BATCH] = static_cast<float>(vertex.y());
        blocks[i / BATCH].z.lane[i % BATCH] = static_cast<float>(vertex.z());
    }
    return blocks;
}

Piece make_piece(const std::vector<btVector3> &vertices, double radius) {
    btVector3 low = vertices[0];
    btVector3 high = vertices[0];
    for (const btVector3 &vertex : vertices) {
        low.setMin(vertex);
        high.setMax(vertex);
    }
    Ball bound = {(low + high) / 2, 0};
    for (const btVector3 &vertex : vertices) {
        bound.radius = std::max(bound.radius, vertex.distance(bound.centre) + radius);
    }
    return {vertices, vertices.size() > 4 ? blocks_of(vertices) : std::vector<VertexBlock>(), radius, bound};
}

void add_triangles(Geometry &geometry, const clv_shim_piece &surface) {
    geometry.corners.assign(surface.corners, surface.corners + 3 * surface.triangle_count);
    for (size_t i = 0; i < surface.triangle_count; i++) {
        const int *corners = &geometry.corners[3 * i];
        std::vector<btVector3> vertices(3);
        for (int k = 0; k < 3; k++) {
            vertices[k] = to_bullet(surface.vertices[corners[k]]);
        }
        geometry.pieces.push_back(make_piece(vertices, surface.radius));
    }
}

btVector3 centre_of_largest_touching(const std::vector<Ball> &balls, const Ball &ball) {
    const Ball *largest = &ball;
    for (const Ball &other : balls) {
        if (other.radius > largest->radius &&
            other.centre.distance(ball.centre) < other.radius + ball.radius) {
            largest = &other;
        }
    }
    return largest->centre;
}

/* How far a ray goes before it leaves the solid through this triangle, or BT_LARGE_FLOAT. */
double way_out(const btVector3 &start, const btVector3 &direction, const Piece &triangle) {
    constexpr double ROUNDING = 1e-12;
    const std::vector<btVector3> &v = triangle.vertices;
    for (int k = 0; k < 3; k++) {
        if (direction.triple(v[k] - start, v[(k + 1) % 3] - start) < -ROUNDING) {
            return BT_LARGE_FLOAT;
        }
    }
    const btVector3 outward = triangle.outward();
    const double ahead = outward.dot(v[0] - start);
    return ahead > ROUNDING && outward.dot(direction) > 0 ? ahead / outward.dot(direction) : BT_LARGE_FLOAT;
}

/* Half way through the solid, along each vertex's normal. */
std::vector<btVector3> roots_of_surface(const Geometry &surface) {
    std::vector<btVector3> roots(surface.balls.size(), btVector3(0, 0, 0));
    for (size_t i = 0; i < surface.corners.size(); i++) {
        const std::vector<btVector3> &v = surface.pieces[i / 3].vertices;
        const btVector3 next = v[(i + 1) % 3] - v[i % 3];
        const btVector3 previous = v[(i + 2) % 3] - v[i % 3];
        roots[surface.corners[i]] -=
            surface.pieces[i / 3].outward() * btAtan2(next.cross(previous).length(), next.dot(previous));
    }
    for (size_t i = 0; i < roots.size(); i++) {
        const Ball &vertex = surface.balls[i];
        const btVector3 inward = roots[i].safeNormalize();
        double through = BT_LARGE_FLOAT;
        for (const Piece &triangle : surface.pieces) {
            through = std::min(through, way_out(vertex.centre, inward, triangle));
        }
        roots[i] = vertex.centre + inward * (through < BT_LARGE_FLOAT ? through / 2 : vertex.radius);
    }
    return roots;
}

} // namespace

Geometry::Geometry(const clv_shim_shape &shape) : kind(SPHERES) {
    std::vector<btVector3> centres;
    for (size_t i = 0; i < shape.piece_count; i++) {
        const clv_shim_piece &piece = shape.pieces[i];
        std::vector<btVector3> vertices;
        for (size_t k = 0; k < piece.vertex_count; k++) {
            vertices.push_back(to_bullet(piece.vertices[k]));
            balls.push_back({vertices.back(), piece.radius});
            centres.push_back(vertices.back());
            thickest = std::max(thickest, piece.radius);
            swing = std::max(swing, vertices.back().length());
            reach = std::max(reach, vertices.back().length() + piece.radius);
        }
        if (piece.corners) {
            kind = SURFACE;
            add_triangles(*this, piece);
            surface.emplace(vertices, corners);
        } else {
            kind = piece.vertex_count > 1 ? HULLS : kind;
            pieces.push_back(make_piece(vertices, piece.radius));
        }
    }
    blocks = blocks_of(centres);
}

void Geometry::find_roots() {
    if (!roots.empty()) {
        return;
    }
    if (kind == SURFACE) {
        roots = roots_of_surface(*this);
        return;
    }
    for (const Piece &piece : pieces) {
        btVector3 sum(0, 0, 0);
        for (const btVector3 &vertex : piece.vertices) {
            sum += vertex;
        }
        roots.insert(roots.end(), piece.vertices.size(),
                     kind == SPHERES ? centre_of_largest_touching(balls, piece.bound)
                                     : sum / static_cast<double>(piece.vertices.size()));
    }
}

bool Geometry::faces(size_t piece, const btVector3 &direction) const {
    constexpr double LEVEL = 1e-5; /* corners this close in height touch together */
    if (!surface) {
        return true;
    }
    const std::vector<btVector3> &v = pieces[piece].vertices;

    const btVector3 heights = direction.dot3(v[0], v[1], v[2]);
    const int top = heights.maxAxis();
    const int *corner = &corners[3 * piece];
    const auto beside_contact = [&](int vertex) {
        for (int k = 0; k < 3; k++) {
            const Surface::Features around = surface->at(corner[k], TRIANGLES);
            if (heights[k] > heights[top] - LEVEL &&
                std::none_of(around.begin(), around.end(),
                             [&](const Feature &other) { return other.corners[1] == vertex; })) {
                return false;
            }
        }
        return true;
    };
    const Surface::Features fan = surface->at(corner[top], TRIANGLES);
    const bool exposed = std::none_of(fan.begin(), fan.end(), [&](const Feature &triangle) {
        const int vertex = triangle.corners[1];
        const btVector3 edge = balls[vertex].centre - v[top];
        const double rise = edge.dot(direction);
        return rise > 0 && rise * rise > SHELTER_SLOPE * SHELTER_SLOPE * edge.length2() &&
               beside_contact(vertex);
    });
    return exposed && pieces[piece].outward().dot(direction) > BEHIND;
}

} // namespace clv
