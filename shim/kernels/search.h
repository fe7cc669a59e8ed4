/* Searches among the vertices of a shape. */
#pragma once

#include "shim/kernels/lanes.h"

namespace clv {
namespace {

CLV_INLINE Triple load(const VertexBlock &block, int first) {
    return {load(block.x, first), load(block.y, first), load(block.z, first)};
}

inline int furthest(const VertexBlock *blocks, int block_count, float x, float y, float z) {
    const Triple direction = {all(x), all(y), all(z)};
    Lanes best = all(-__builtin_inff());
    Indices best_start = {};
    for (int i = 0; i < block_count; i++) {
        for (int first = 0; first < BATCH; first += WIDTH) {
            const Lanes along = dot(load(blocks[i], first), direction);
            best_start = along > best ? Indices{} + (i * BATCH + first) : best_start;
            best = maximum(along, best);
        }
    }
    const int lane = highest_lane(best);
    return best_start[lane] + lane;
}

} // namespace
} // namespace clv
