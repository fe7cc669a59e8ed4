/* Every kernel, at the width of the file that includes this one. */
#pragma once

#include "shim/kernels/rows.h"
#include "shim/kernels/search.h"
#include "shim/kernels/sieve.h"

namespace clv {
namespace {

constexpr Kernels KERNELS = {build_rows,
                             relax,
                             push,
                             furthest,
                             list_beyond,
                             place_features,
                             {sieve_block<VERTEX_AND_VERTEX>, sieve_block<VERTEX_AND_EDGE>,
                              sieve_block<VERTEX_AND_TRIANGLE>, sieve_block<EDGE_AND_EDGE>,
                              sieve_block<EDGE_THROUGH_TRIANGLE>}};

} // namespace
} // namespace clv
