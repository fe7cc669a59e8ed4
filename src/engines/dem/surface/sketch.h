/* Features once more, in single precision and in as few cache lines as will hold what screen.h reads. */
#pragma once

#include "base/vector.h"

enum { SOLID_FAN = 7 };

typedef struct corner_sketch {
    float at[3];
    float fan[SOLID_FAN][3];
} corner_sketch;

/* The last numbers of `along` and of the wings make up the outward direction. */
typedef struct ridge_sketch {
    float middle[3], half_length;
    float along[4];
    float wings[2][4];
} ridge_sketch;

/* A corner touches the facet only beneath all four planes: the facet's own, and one through each side that
 * leans out by the overhang. A plane is a unit normal and an offset. */
typedef struct facet_sketch {
    float planes[4][4];
} facet_sketch;

typedef struct solid_sketch {
    corner_sketch *corners;
    ridge_sketch *ridges;
    facet_sketch *facets;
} solid_sketch;

struct solid_corner;
struct solid_ridge;
struct solid_facet;

/* Each is measured from `origin`, and a ridge is cut short where it is further than `range` from there. A
 * feature that can never touch is put far out of reach. */
corner_sketch clv_sketch_corner(const struct solid_corner *corner, clv_vec3 origin);
ridge_sketch clv_sketch_ridge(const struct solid_ridge *ridge, clv_vec3 origin, double range);
facet_sketch clv_sketch_facet(const struct solid_facet *facet, clv_vec3 origin);
