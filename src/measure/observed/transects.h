/* Lines from a heap's summit down its flank and out over whatever lies round it. */
#pragma once

#include "measure/observed/table.h"
#include "state/grid.h"

enum { CLV_TRANSECTS = 64, CLV_TRANSECT_STATIONS = 600 };

/* Heights over the table's plane. */
typedef struct clv_relief {
    const clv_grid *seen;    /* NaN in the gaps; a profile has one row */
    const clv_grid *deposit; /* the largest thing on that plane */
    double spacing, noise;   /* of the record's points */
    double grain_size;       /* or 0 */
    bool ends_on_table;      /* a profile that comes down to z = 0 */
} clv_relief;

/* The plane through a small square of the surface. */
typedef struct clv_station {
    clv_vec3 point;    /* z is NaN where the record has a gap */
    clv_vec3 downhill; /* in plan, and as long as the slope is steep */
    double roughness;
    bool bare; /* as gentle and as smooth as the surface far from the heap */
} clv_station;

typedef struct clv_transect {
    clv_station stations[CLV_TRANSECT_STATIONS];
    size_t count;
    clv_vec3 outwards;
    size_t flank; /* the station by which it has come most of the way down the flank */
    size_t far;   /* the first of those far from the heap, which show the table's nature */
    size_t foot;  /* the first bare station after that, or `count` */
    double brink; /* the height at which the flank ends in a cliff before the foot, or NaN */
} clv_transect;

typedef struct clv_transects {
    clv_transect *lines; /* those that go down a flank */
    size_t count;
    clv_vec3 summit;
    double drop;  /* the most that any descends on the flank */
    double reach; /* half the side of a station's square. Stations are half of this apart */
    double slope_noise, height_noise;  /* standard deviations at a station */
    double bare_slope, bare_roughness; /* the most that a bare station has */
    clv_table_plane tilt; /* of the bare surface against the table's plane. It is taken off the stations */
    double *scratch;      /* a number for every station */
} clv_transects;

/* Free them also on failure. */
bool clv_walk_transects(const clv_relief *relief, clv_transects *transects, clv_error *error);
void clv_transects_free(clv_transects *transects);

static inline double clv_descent_at(const clv_transect *line, size_t station) {
    return clv_dot(line->stations[station].downhill, line->outwards);
}
