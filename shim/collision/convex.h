/* The distance between two convex pieces. */
#pragma once

#include "shim/collision/geometry.h"

namespace clv {

/* A piece where it lies. The basis of `place` includes the grain's size. */
struct Convex {
    const btVector3 *vertices;
    int vertex_count;
    const VertexBlock *blocks; /* may be null */
    const btTransform &place;
    double radius;
};

/* The vertices that were closest last time. They give the next search its axis, and mostly its answer. */
struct Simplex {
    int count = 0;
    int a[3] = {}, b[3] = {};
};

struct Closest {
    btVector3 core_a, core_b;
    btVector3 normal; /* from b towards a */
    double gap;       /* between the surfaces; negative where they overlap */
};

/* As `find_closest`, but gives nothing where the cores touch or overlap, which is dear to measure. */
std::optional<Closest> find_apart(const Convex &a, const Convex &b, double range, const Kernels &kernels,
                                  Simplex &simplex);

/* Where the gap exceeds `range`, the result holds only a lower bound of it, which also exceeds `range`. */
Closest find_closest(const Convex &a, const Convex &b, double range, const Kernels &kernels,
                     Simplex &simplex);

} // namespace clv
