#include "shim/collision/surface.h"

#include <algorithm>

#include "shim/collision/geometry.h"

namespace clv {

Surface::Surface(const std::vector<btVector3> &given, const std::vector<int> &corners) : vertices(given) {
    std::vector<std::vector<Feature>> fans(vertices.size());
    for (size_t i = 0; i < corners.size(); i++) {
        const int *triangle = &corners[i - i % 3];
        fans[corners[i]].push_back(
            {{corners[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3], static_cast<int32_t>(i / 3)}});
    }
    const auto end_list = [&] { starts_.push_back(static_cast<uint32_t>(features_.size())); };
    end_list();
    for (size_t vertex = 0; vertex < fans.size(); vertex++) {
        const std::vector<Feature> &fan = fans[vertex];
        points.push_back(quad_of(vertices[vertex]));
        if (!fan.empty()) {
            features_.push_back(vertex_feature(static_cast<int32_t>(vertex), fan));
        }
        end_list();
        add_edges(fan);
        end_list();
        features_.insert(features_.end(), fan.begin(), fan.end());
        end_list();
    }
}

/* Each neighbour is chosen as far round from the earlier ones as can be. */
Feature Surface::vertex_feature(int32_t vertex, const std::vector<Feature> &fan) const {
    const int32_t first = fan[0].corners[1];
    Feature feature = {{vertex, first, first, first}};
    for (int k = 2; k < 4; k++) {
        const btVector3 one = offset(vertex, first).safeNormalize();
        const btVector3 other = offset(vertex, feature.corners[2]).safeNormalize();
        const auto nearness = [&](const Feature &triangle) {
            const btVector3 ray = offset(vertex, triangle.corners[1]).safeNormalize();
            return btMax(ray.dot(one), ray.dot(other));
        };
        const auto is_further = [&](const Feature &a, const Feature &b) { return nearness(a) < nearness(b); };
        feature.corners[k] = std::min_element(fan.begin(), fan.end(), is_further)->corners[1];
    }
    return feature;
}

/* An edge on the rim of a hole has its one triangle on both sides. */
void Surface::add_edges(const std::vector<Feature> &fan) {
    const auto with_corner = [&](int place, int32_t vertex) {
        return std::find_if(fan.begin(), fan.end(),
                            [&](const Feature &other) { return other.corners[place] == vertex; });
    };
    for (const Feature &triangle : fan) {
        const auto [vertex, next, previous, piece] = triangle.corners;
        const auto right = with_corner(2, next);
        const Feature edge = {{vertex, next, previous, right == fan.end() ? previous : right->corners[1]}};
        if (right == fan.end() || !is_hollow(edge)) {
            features_.push_back(edge);
        }
        if (with_corner(1, previous) == fan.end()) {
            features_.push_back({{vertex, previous, next, next}});
        }
    }
}

/* Whether one of its triangles shelters it from every direction. */
bool Surface::is_hollow(const Feature &edge) const {
    const auto [from, to, left, right] = edge.corners;
    const btVector3 along = offset(from, to).safeNormalize();
    const btVector3 left_normal = along.cross(offset(from, left)).safeNormalize();
    const btVector3 right_normal = offset(from, right).cross(along).safeNormalize();
    return left_normal.dot(offset(from, right)) > 0 && left_normal.distance(right_normal) > 2 * SHELTER_SLOPE;
}

bool Surface::is_in_front(int32_t first, int32_t second, int32_t third, const btVector3 &direction) const {
    const btVector3 normal = offset(first, second).cross(offset(first, third));
    const double along = normal.dot(direction);
    return along >= 0 || along * along < BEHIND * BEHIND * normal.length2();
}

bool Surface::vertex_faces(int32_t vertex, const btVector3 &direction) const {
    const Features fan = at(vertex, TRIANGLES);
    const auto shelters = [&](const Feature &triangle) {
        const btVector3 edge = offset(vertex, triangle.corners[1]);
        const double rise = edge.dot(direction);
        return rise * btFabs(rise) > SHELTER_SLOPE * SHELTER_SLOPE * edge.length2();
    };
    return std::none_of(fan.begin(), fan.end(), shelters) &&
           std::any_of(fan.begin(), fan.end(), [&](const Feature &triangle) {
               return is_in_front(vertex, triangle.corners[1], triangle.corners[2], direction);
           });
}

bool Surface::edge_faces(const Feature &edge, const btVector3 &direction) const {
    const auto [from, to, left, right] = edge.corners;
    return is_in_front(from, to, left, direction) || is_in_front(from, right, to, direction);
}

} // namespace clv
