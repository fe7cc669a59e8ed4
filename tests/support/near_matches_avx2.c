#define DEM_LANES_AVX2
#include "support/near_matches.h"

#include "engines/dem/surface/list_matches.h"

bool list_matches_avx2(const surface_pair_frame *pair_frame, double travel, near_list *list,
                       near_scratch *scratch, clv_error *error) {
    return list_matches(pair_frame, travel, list, scratch, error);
}
