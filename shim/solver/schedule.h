/* Orders contacts so that they can be solved eight at a time and on several threads, with one result.
 *
 * Space is cut along x into slabs, each thicker than any contact is long. A slab then shares bodies only
 * with the next, so that all even slabs can run at once, and then all odd ones. Within a slab, the contacts
 * are coloured so that those of one colour share no moving body. Neither depends on the thread count. */
#pragma once

#include <vector>

#include "shim/solver/kernels.h"

namespace clv {

struct Link {
    int32_t a, b;     /* the bodies' slots */
    double low, high; /* the x of their centres */
};

constexpr int32_t NO_LINK = -1;

/* Fills each slab with the indices of its links. */
void cut_into_slabs(const std::vector<Link> &links, std::vector<std::vector<int32_t>> &slabs);

/* Turns one slab's indices into whole batches, padded with NO_LINK. `colours` has a zero for each slot,
 * and is left so. */
void colour(const std::vector<Link> &links, std::vector<int32_t> &slab, std::vector<uint64_t> &colours);

} // namespace clv
