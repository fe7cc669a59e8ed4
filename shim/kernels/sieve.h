/* Finds which features of two surfaces could touch: those within reach of each other, whose nearest points
 * lie inside both, and which no facet beside them shelters. One feature is tried against eight at a time. */
#pragma once

#include "shim/kernels/lanes.h"

namespace clv {
namespace {

constexpr float ROUNDING = 1e-5F; /* of a feature's length, by which a point may lie outside it */
constexpr float TINY = 1e-30F;

struct FeatureLanes {
    Triple origin, rays[3];
};

CLV_INLINE Triple unit(const Triple &v) {
    return v * (1 / square_root(dot(v, v) + TINY));
}

/* From the offsets of a feature's other corners to the rays that FeatureBlock describes. */
CLV_INLINE void shape_rays(FeatureKind kind, Triple (&rays)[3]) {
    if (kind == VERTICES) {
        for (Triple &ray : rays) {
            ray = unit(ray);
        }
    } else if (kind == EDGES) {
        const Triple back = rays[0] * (-1 / (dot(rays[0], rays[0]) + TINY));
        rays[1] = unit(add_scaled(rays[1], back, dot(rays[1], rays[0])));
        rays[2] = unit(add_scaled(rays[2], back, dot(rays[2], rays[0])));
    } else {
        const Triple normal = cross(rays[0], rays[1]);
        const Lanes per_area = 1 / square_root(dot(normal, normal) + TINY);
        const Triple outward = normal * per_area;
        rays[2] = cross(outward, rays[0]) * per_area;
        rays[1] = cross(rays[1], outward) * per_area;
        rays[0] = outward;
    }
}

CLV_INLINE Triple all(const Quad &quad) {
    return {all(quad.x), all(quad.y), all(quad.z)};
}

CLV_INLINE Triple gather_corner(const Quad *points, const Feature *features, int corner) {
    int32_t indices[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        indices[i] = features[i].corners[corner];
    }
    return gather(points, indices, 0).vector;
}

inline void place_features(FeatureKind kind, const Feature *features, size_t block_count, const Quad *points,
                           const Quad (&place)[3], FeatureBlock *blocks) {
    const Matrix basis = {all(place[0]), all(place[1]), all(place[2])};
    const Triple back = {all(-place[0].w), all(-place[1].w), all(-place[2].w)};
    for (size_t i = 0; i < block_count; i++) {
        for (int first = 0; first < BATCH; first += WIDTH) {
            const Feature *lanes = features + i * BATCH + first;
            const Triple origin = gather_corner(points, lanes, 0);
            Triple rays[3] = {};
            for (int k = 0; k < (kind == TRIANGLES ? 2 : 3); k++) {
                rays[k] = basis * (gather_corner(points, lanes, k + 1) - origin);
            }
            shape_rays(kind, rays);
            store(blocks[i].origin, first, basis * origin - back);
            for (int k = 0; k < 3; k++) {
                store(blocks[i].rays[k], first, rays[k]);
            }
        }
    }
}

/* One feature of a block, in every lane. */
struct Probe {
    const FeatureBlock &block;
    size_t lane;

    CLV_INLINE Triple spread(const Column (&columns)[3]) const {
        return {all(columns[0].lane[lane]), all(columns[1].lane[lane]), all(columns[2].lane[lane])};
    }
    CLV_INLINE Triple ray(int k) const {
        return spread(block.rays[k]);
    }
};

/* `offset` leads from the other feature's nearest point to the probe's, and each has facets along its rays
 * from the given one on. */
template <int PROBE_RAY, int OTHER_RAY>
CLV_INLINE unsigned exposed(Indices near, const Probe &probe, const FeatureLanes &other,
                            const Triple &offset) {
    if (bits_of(near) == 0) {
        return 0;
    }
    Lanes rise = {};
    for (int k = PROBE_RAY; k < 3; k++) {
        rise = maximum(rise, -dot(probe.ray(k), offset));
    }
    for (int k = OTHER_RAY; k < 3; k++) {
        rise = maximum(rise, dot(other.rays[k], offset));
    }
    return bits_of(near & (rise * rise <= SHELTER_SLOPE * SHELTER_SLOPE * dot(offset, offset)));
}

CLV_INLINE Indices within(Lanes part, Lanes whole) {
    return (part >= -ROUNDING * whole) & (part <= (1 + ROUNDING) * whole);
}

CLV_INLINE Indices over_triangle(const FeatureLanes &triangle, const Triple &offset) {
    const Lanes u = dot(triangle.rays[1], offset);
    const Lanes v = dot(triangle.rays[2], offset);
    return (u >= -ROUNDING) & (v >= -ROUNDING) & (u + v <= 1 + ROUNDING);
}

/* A bit for each lane that passes. `apart` leads from the other's origin to the probe's. */
template <Meeting MEETING>
CLV_INLINE unsigned meet(const Probe &probe, const FeatureLanes &other, const Triple &apart, Lanes reach) {
    const Triple &ray = other.rays[0];
    if constexpr (MEETING == VERTEX_AND_VERTEX) {
        return exposed<0, 0>(dot(apart, apart) <= reach * reach, probe, other, apart);
    } else if constexpr (MEETING == VERTEX_AND_EDGE) {
        const Lanes share = dot(apart, ray) * (1 / dot(ray, ray));
        const Triple offset = add_scaled(apart, ray, -share);
        return exposed<0, 1>(within(share, all(1)) & (dot(offset, offset) <= reach * reach), probe, other,
                             offset);
    } else if constexpr (MEETING == VERTEX_AND_TRIANGLE) {
        const Lanes height = dot(apart, ray);
        return exposed<0, 3>((height > 0) & (height <= reach) & over_triangle(other, apart), probe, other,
                             ray);
    } else if constexpr (MEETING == EDGE_AND_EDGE) {
        const Triple along = probe.ray(0);
        const Triple normal = cross(along, ray);
        const Triple aside = cross(apart, normal);
        const Lanes squared = dot(normal, normal);
        const Lanes height = dot(apart, normal);
        const Indices near = within(dot(ray, aside), squared) & within(dot(along, aside), squared) &
                             (height * height < reach * reach * squared);
        return exposed<1, 1>(near, probe, other, normal * (height < 0 ? all(-1) : all(1)));
    } else {
        const Triple along = probe.ray(0);
        const Lanes share = -dot(apart, ray) / dot(along, ray);
        return bits_of(within(share, all(1)) & over_triangle(other, add_scaled(apart, along, share)));
    }
}

template <Meeting MEETING>
size_t sieve_block(const FeatureBlock *probes, size_t probe_count, const FeatureBlock &others, float reach,
                   uint32_t *hits) {
    size_t count = 0;
    for (int first = 0; first < BATCH; first += WIDTH) {
        const FeatureLanes other = {
            load(others.origin, first),
            {load(others.rays[0], first), load(others.rays[1], first), load(others.rays[2], first)}};
        for (size_t i = 0; i < probe_count; i++) {
            const Probe probe = {probes[i / BATCH], i % BATCH};
            const Triple apart = probe.spread(probe.block.origin) - other.origin;
            for (unsigned bits = meet<MEETING>(probe, other, apart, all(reach)); bits != 0;
                 bits &= bits - 1) {
                hits[count++] = static_cast<uint32_t>(i * BATCH + first + __builtin_ctz(bits));
            }
        }
    }
    return count;
}

} // namespace
} // namespace clv
