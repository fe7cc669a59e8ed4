#include "shim/solver/schedule.h"

#include <algorithm>

namespace clv {
namespace {

constexpr size_t SLAB_CONTACTS = 2048; /* enough to fill the batches, and few enough to stay in the cache */
constexpr size_t BINS = 1024;
constexpr int COLOURS = 64;

/* Appends to `lanes` the contacts that 64 colours can take, and returns the rest. */
std::vector<int32_t> colour_once(const std::vector<ContactEdge> &edges, const std::vector<int32_t> &waiting,
                                 std::vector<uint64_t> &used, std::vector<int32_t> &lanes) {
    std::vector<int32_t> rest;
    std::vector<int> colours(waiting.size(), COLOURS);
    size_t next[COLOURS] = {};
    for (size_t i = 0; i < waiting.size(); i++) {
        const ContactEdge &edge = edges[waiting[i]];
        const uint64_t free = ~(used[edge.a] | used[edge.b]);
        if (free == 0) {
            rest.push_back(waiting[i]);
            continue;
        }
        colours[i] = __builtin_ctzll(free);
        next[colours[i]]++;
        used[edge.a] |= uint64_t{1} << colours[i];
        if (edge.b != STATIC_SLOT) {
            used[edge.b] |= uint64_t{1} << colours[i];
        }
    }
    for (size_t &start : next) {
        const size_t padded = (start + BATCH - 1) / BATCH * BATCH;
        start = lanes.size();
        lanes.resize(start + padded, NO_CONTACT);
    }
    for (size_t i = 0; i < waiting.size(); i++) {
        const ContactEdge &edge = edges[waiting[i]];
        used[edge.a] = 0;
        if (edge.b != STATIC_SLOT) {
            used[edge.b] = 0;
        }
        if (colours[i] < COLOURS) {
            lanes[next[colours[i]]++] = waiting[i];
        }
    }
    return rest;
}

} // namespace

void cut_into_slabs(const std::vector<ContactEdge> &edges, std::vector<std::vector<int32_t>> &slabs) {
    double start = edges[0].low;
    double end = start;
    double longest = 1;
    for (const ContactEdge &edge : edges) {
        start = std::min(start, edge.low);
        end = std::max(end, edge.low);
        longest = std::max(longest, edge.high - edge.low);
    }
    const double per_width = 1 / (1.001 * std::max(longest, (end - start) / BINS));
    const auto bin_of = [&](const ContactEdge &edge) {
        return static_cast<size_t>((edge.low - start) * per_width);
    };

    size_t counts[BINS] = {};
    for (const ContactEdge &edge : edges) {
        counts[bin_of(edge)]++;
    }
    size_t slab_of[BINS];
    size_t slab = 0;
    size_t filled = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        if (filled >= SLAB_CONTACTS && counts[bin] > 0) {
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
    for (size_t i = 0; i < edges.size(); i++) {
        slabs[slab_of[bin_of(edges[i])]].push_back(static_cast<int32_t>(i));
    }
}

void colour(const std::vector<ContactEdge> &edges, std::vector<int32_t> &slab,
            std::vector<uint64_t> &colours) {
    std::vector<int32_t> waiting = slab;
    slab.clear();
    while (!waiting.empty()) {
        waiting = colour_once(edges, waiting, colours, slab);
    }
}

} // namespace clv
