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

/* The bits of 64 vertices are gathered before any is listed, so that there are few branches to mispredict. */
inline float list_beyond(const VertexBlock *blocks, size_t block_count, const Quad &plane, int32_t *found,
                         size_t &count) {
    constexpr size_t AT_ONCE = 64 / BATCH;
    const Triple direction = {all(plane.x), all(plane.y), all(plane.z)};
    Lanes best = all(-__builtin_inff());
    int32_t *next = found;
    for (size_t start = 0; start < block_count; start += AT_ONCE) {
        uint64_t bits = 0;
        for (size_t i = 0; i < AT_ONCE && start + i < block_count; i++) {
            for (int first = 0; first < BATCH; first += WIDTH) {
                const Lanes along = dot(load(blocks[start + i], first), direction);
                bits |= uint64_t{bits_of(along >= plane.w)} << (i * BATCH + first);
                best = maximum(along, best);
            }
        }
        for (; bits != 0; bits &= bits - 1) {
            *next++ = static_cast<int32_t>(start * BATCH) + __builtin_ctzll(bits);
        }
    }
    count = next - found;
    return best[highest_lane(best)];
}

} // namespace
} // namespace clv
