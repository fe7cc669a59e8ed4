/* How far the soil has moved, how wet it is and how broken, against depth, as a borehole would show. */
#pragma once

#include "state/record.h"

/* Means over the free grains that were at one depth at the start. */
typedef struct clv_depth_band {
    double depth; /* of its middle, m */
    double grains;
    clv_vec3 displacement;
    double distance; /* the mean length, in which opposite displacements do not cancel */
    double water_content;
    double broken_share; /* of their bonds; NaN where they had none */
} clv_depth_band;

typedef struct clv_depth_profile {
    clv_depth_band *bands; /* from the top, each one `size` thick; some may have no grains */
    size_t count;
} clv_depth_profile;

/* A grain's depth is taken from the top of the highest grain in its square of three sizes. There is a
 * displacement for each grain. The caller frees the bands. */
bool clv_measure_depths(const clv_snapshot *snapshot, const clv_displacement *displacements, double size,
                        clv_depth_profile *profile, clv_error *error);
