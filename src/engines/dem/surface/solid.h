/* A closed mesh as the features that can touch: corners, ridges and facets. All in the grain frame. */
#pragma once

#include "engines/dem/surface/sketch.h"
#include "model/world.h"
#include "shape/distance.h"
#include "shape/repair/edges.h"

enum { SOLID_PACK = 8 };

typedef struct solid_corner {
    _Alignas(64) clv_vec3 at;
    uint32_t first_spoke, spoke_count;
    float fan[SOLID_FAN][3]; /* a copy of the first spokes, which are usually all */
    bool tip;                /* it has three ridges, without which it could never touch a facet first */
} solid_corner;

/* A convex edge. */
typedef struct solid_ridge {
    _Alignas(64) clv_vec3 middle;
    clv_vec3 along;
    double half_length;
    clv_vec3 outward;  /* half way between its facets' normals */
    clv_vec3 wings[2]; /* in each of its facets, straight away from it */
} solid_ridge;

typedef struct solid_side {
    clv_vec3 outward; /* in the facet's plane */
    double offset;
    double overhang; /* how far past this side the facet still pushes, for each unit of depth */
} solid_side;

typedef struct solid_facet {
    _Alignas(64) clv_vec3 normal;
    double offset;
    clv_vec3 centre;
    double radius; /* 0 for a triangle without area */
    solid_side sides[3];
} solid_facet;

typedef struct dem_solid {
    const clv_mesh *mesh;
    uint32_t (*ridge_ends)[2];

    /* For searches through a whole grain, which must read little memory. A wall has none of these. */
    float *outline;      /* the corners, SOLID_PACK at a time: their x, their y, their z */
    uint32_t *adjoining; /* corner by corner: its ridges, and its facets counted on from `ridge_count` */
    uint32_t *first_adjoining;
    solid_sketch
        sketch; /* those of all shapes lie in one allocation, which starts with the first one's ridges */
    double reach;
    double sharpness; /* the greatest tangent of half a ridge's fold, but at least 1; infinite unless it is
                         convex */

    solid_corner *corners;
    solid_ridge *ridges;
    solid_facet *facets;
    clv_vec3 *spokes; /* the unit vectors along each corner's edges */
    uint32_t corner_count, ridge_count, facet_count;
    clv_distance_tree *tree;
} dem_solid;

static inline size_t solid_outline_place(size_t corner) {
    return corner / SOLID_PACK * 3 * SOLID_PACK + corner % SOLID_PACK;
}

/* A feature pushes this far past its border, for each unit of depth: at least, so that rounding cannot open
 * a crack between neighbours, and at most, where the surface goes on into a hollow. */
#define SOLID_OVERHANG_MIN 0.02
#define SOLID_OVERHANG_MAX 1.2

/* Radians. An edge that folds less only divides a flat face. */
#define SOLID_LEAST_FOLD 1e-6

/* Under a concave edge, the regions beneath its two facets leave a wedge that both must reach into. */
static inline double solid_overhang(double rise, double run) {
    return fmax(rise < run * SOLID_OVERHANG_MAX ? rise / run : SOLID_OVERHANG_MAX, SOLID_OVERHANG_MIN);
}

/* Without its wings and its outward direction. */
static inline solid_ridge solid_ridge_between(const dem_solid *solid, uint32_t low, uint32_t high) {
    clv_vec3 start = solid->corners[low].at;
    clv_vec3 span = clv_sub(solid->corners[high].at, start);
    return (solid_ridge){.middle = clv_add_scaled(start, span, 0.5),
                         .along = clv_normalise(span),
                         .half_length = clv_length(span) / 2};
}

solid_facet clv_dem_facet_of(const clv_mesh *mesh, size_t triangle);

/* Describes the corners and the facets, and leaves room for a ridge on each of the edges. */
bool clv_dem_solid_start(const clv_mesh *mesh, const clv_edges *edges, dem_solid *solid, clv_error *error);
void clv_dem_solid_free(dem_solid *solid);

/* An array with one dem_solid for each of the world's shapes, or NULL on failure. */
void *clv_dem_solids_create(const clv_world *world, clv_error *error);
void clv_dem_solids_free(const clv_world *world, void *solids);
