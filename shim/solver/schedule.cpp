#include "shim/solver/schedule.h"

#include <algorithm>

namespace clv {
namespace {

constexpr size_t SLAB_LINKS = 2048; /* enough to fill the batches, and few enough to stay in the cache */
constexpr size_t BINS = 1024;
constexpr int COLOURS = 64;

/* Appends to `lanes` the links that 64 colours can take, and returns the rest. */
std::vector<int32_t> colour_once(const std::vector<Link> &links, const std::vector<int32_t> &waiting,
                                 std::vector<uint64_t> &used, std::vector<int32_t> &lanes) {
    std::vector<int32_t> rest;
    std::vector<int> colours(waiting.size(), COLOURS);
    size_t next[COLOURS] = {};
    for (size_t i = 0; i < waiting.size(); i++) {
        const Link &link = links[waiting[i]];
        const uint64_t free = ~(used[link.a] | used[link.b]);
        if (free == 0) {
            rest.push_back(waiting[i]);
            continue;
        }
        colours[i] = __builtin_ctzll(free);
        next[colours[i]]++;
        used[link.a] |= uint64_t{1} << colours[i];
        if (link.b != STILL) {
            used[link.b] |= uint64_t{1} << colours[i];
        }
    }
    for (size_t &start : next) {
        const size_t padded = (start + BATCH - 1) / BATCH * BATCH;
        start = lanes.size();
        lanes.resize(start + padded, NO_LINK);
    }
    for (size_t i = 0; i < waiting.size(); i++) {
        const Link &link = links[waiting[i]];
        used[link.a] = 0;
        if (link.b != STILL) {
            used[link.b] = 0;
        }
        if (colours[i] < COLOURS) {
            lanes[next[colours[i]]++] = waiting[i];
        }
    }
    return rest;
}

} // namespace

void cut_into_slabs(const std::vector<Link> &links, std::vector<std::vector<int32_t>> &slabs) {
    double start = links[0].low;
    double end = start;
    double longest = 1;
    for (const Link &link : links) {
        start = std::min(start, link.low);
        end = std::max(end, link.low);
        longest = std::max(longest, link.high - link.low);
    }
    const double per_width = 1 / (1.001 * std::max(longest, (end - start) / BINS));
    const auto bin_of = [&](const Link &link) { return static_cast<size_t>((link.low - start) * per_width); };

    size_t counts[BINS] = {};
    for (const Link &link : links) {
        counts[bin_of(link)]++;
    }
    size_t slab_of[BINS];
    size_t slab = 0;
    size_t filled = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        if (filled >= SLAB_LINKS && counts[bin] > 0) {
            slab++;
            filled = 0;
        }
        slab_of[bin] = slab;
        filled += counts[bin];
    }
    slabs.resize(slab + 1);
    for (std::vector<int32_t> &members : slabs) {
        members.clear();
    }
    for (size_t i = 0; i < links.size(); i++) {
        slabs[slab_of[bin_of(links[i])]].push_back(static_cast<int32_t>(i));
    }
}

void colour(const std::vector<Link> &links, std::vector<int32_t> &slab, std::vector<uint64_t> &colours) {
    std::vector<int32_t> waiting = slab;
    slab.clear();
    while (!waiting.empty()) {
        waiting = colour_once(links, waiting, colours, slab);
    }
}

} // namespace clv
