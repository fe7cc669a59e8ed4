/* The order in which the solver visits contacts: eight at a time and on several threads, with one result.
 *
 * A Gauss-Seidel pass updates velocities in place. Two contacts that share a moving body can therefore not be
 * solved at once, and the result depends on the order. Two levels of partition fix an order with room for
 * both threads and vector lanes:
 *
 *   1. Space is cut along x into slabs, each thicker than the distance along x between the centres of any two
 *      grains in contact. A slab then shares bodies only with the slabs beside it, so all even slabs can run
 *      at once, and then all odd ones.
 *   2. Within a slab, the contact graph is coloured greedily so that the contacts of one colour share no
 *      moving body. Each colour is padded to whole batches, and a batch has one contact in each lane.
 *
 * Neither level depends on the number of threads, which is what makes a run deterministic. */
#pragma once

#include <vector>

#include "shim/solver/kernels.h"

namespace clv {

/* A contact as an edge of the graph whose vertices are the bodies. */
struct ContactEdge {
    int32_t a, b;     /* the bodies' slots */
    double low, high; /* the x of their centres */
};

constexpr int32_t NO_CONTACT = -1;

/* Fills each slab with the indices of its contacts. */
void cut_into_slabs(const std::vector<ContactEdge> &edges, std::vector<std::vector<int32_t>> &slabs);

/* Turns one slab's indices into whole batches, padded with NO_CONTACT. `colours` has a zero for each slot,
 * and is left so. */
void colour(const std::vector<ContactEdge> &edges, std::vector<int32_t> &slab,
            std::vector<uint64_t> &colours);

} // namespace clv
