#define DEM_LANES_AVX2
#include "support/listing.h"

#include "engines/dem/surface/list_matches.h"

bool list_matches_avx2(const surface_meeting *meeting, double travel, near_list *list, near_scratch *scratch,
                       clv_error *error) {
    return list_matches(meeting, travel, list, scratch, error);
}
