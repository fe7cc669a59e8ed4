/* The contacts of two grains that are meshes of triangles.
 *
 * A contact is a pair of features (vertices, edges or triangles) whose nearest points face each other. In
 * fast flow thousands of pairs are within range and a handful are contacts, so the search narrows in three
 * steps:
 *
 *   1. The grains can meet only where their extents along any one direction overlap. Along the direction that
 *      parts their convex hulls best, that leaves a thin cap of each.
 *   2. The features of one cap are tried against those of the other in single precision (kernels/sieve.h).
 *   3. The few that pass are measured in double precision.
 *
 * Every contact is found in every step, so unlike convex pieces the surfaces keep no points. Where their
 * cores cut each other there are no nearest points, and the triangles that cross are taken as convex pieces.
 */
#pragma once

#include "shim/collision/contact.h"
#include "shim/collision/convex.h"

namespace clv {

class Collector;

/* Holds only memory, for use again. */
class SurfaceSearch {
public:
    /* Returns a lower bound of the gap. `hulls` is the simplex among all the vertices of the two grains, and
     * `last` has their last contacts. */
    double collide(Collector &collector, Simplex &hulls, const std::vector<Contact> &last);

private:
    struct FeatureList {
        size_t count = 0;
        std::vector<Feature> features; /* these two never shrink */
        std::vector<FeatureBlock> blocks;
    };

    struct Side {
        const Body *grain = nullptr;
        const Surface *surface = nullptr;
        btTransform place = btTransform::getIdentity();
        FeatureList lists[FEATURE_KINDS];

        btVector3 corner(const Feature &feature, int k) const {
            return place(surface->vertices[feature.corners[k]]);
        }
        btVector3 own(const btVector3 &direction) const {
            return direction * grain->getWorldTransform().getBasis();
        }
    };

    double find_caps(const btVector3 &direction, double reach);
    void list_features(Side &side, const Cap &cap);
    void place_features(Side &side) const;
    template <class Found>
    void sieve(Meeting meeting, const FeatureList &probes, const FeatureList &others, const Found &found);
    void add_contact(const Side &side, const btVector3 &point, const btVector3 &normal,
                     double distance) const;
    void collide_vertex_pairs();
    void collide_vertices(const Side &side, const Side &other);
    void collide_edge_pairs();
    void list_crossings(const Side &side, const Side &other);
    void collide_crossings();

    Collector *collector_ = nullptr;
    double reach_ = 0; /* the distance between the cores at which the gap is the collector's range */
    Side a_, b_;
    std::vector<uint8_t> listed_; /* by vertex; all zero between searches */
    std::vector<uint32_t> hits_;
    std::vector<std::pair<int32_t, int32_t>> crossings_; /* a triangle of a, and one of b */
};

} // namespace clv
