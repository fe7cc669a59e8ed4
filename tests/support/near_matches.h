/* The search for near matches, as the AVX2 kernels compile it. */
#pragma once

#include "engines/dem/surface/near.h"

bool list_matches_avx2(const surface_pair_frame *pair_frame, double travel, near_list *list,
                       near_scratch *scratch, clv_error *error);
