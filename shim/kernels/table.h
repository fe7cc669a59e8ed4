/* Every kernel, at the width of the file that includes this one. */
#pragma once

#include "shim/kernels/rows.h"
#include "shim/kernels/search.h"

namespace clv {
namespace {

constexpr Kernels KERNELS = {build_rows, relax, push, furthest};

} // namespace
} // namespace clv
