/* A smooth surface through scattered heights, which bridges a wide gap as their own waves suggest. */
#pragma once

#include "measure/observed/table.h"

enum { CLV_KRIGING_POINTS = 256 };

/* A plane, and a Gaussian bump at each point. */
typedef struct clv_kriging {
    clv_table_plane trend;
    clv_vec3 points[CLV_KRIGING_POINTS];
    double weights[CLV_KRIGING_POINTS];
    size_t count;
    double range; /* the width of the bumps */
} clv_kriging;

/* The heights are averaged in cells first. `noise`, above 0, is the standard deviation of such a mean, and
 * `span` the width of the gap. The trend is expected to be nearly level. */
bool clv_krige(const clv_vec3 *points, size_t count, double noise, double span, clv_kriging *surface,
               clv_error *error);

double clv_kriged_height(const clv_kriging *surface, clv_vec3 point);
