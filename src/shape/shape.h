/* A shape representation: the sphere, clump, hull, mesh or convex parts that an engine runs for a scan.
 *
 * A shape is in the grain frame: the scan's centre of mass is the origin, its principal axes are x, y and z
 * in ascending order of moment, and its volume-equivalent diameter is 1, so its volume is pi / 6. */
#pragma once

#include "shape/mesh.h"

#define CLV_UNIT_VOLUME (M_PI / 6)

typedef enum clv_shape_kind {
    CLV_SHAPE_SPHERE, /* one sphere at the origin */
    CLV_SHAPE_CLUMP,  /* overlapping spheres */
    CLV_SHAPE_HULL,   /* one convex mesh */
    CLV_SHAPE_MESH,   /* one closed mesh, with its hollows */
    CLV_SHAPE_PARTS,  /* several convex meshes */
    CLV_SHAPE_KIND_COUNT
} clv_shape_kind;

/* In the order of clv_shape_kind, and then NULL. */
extern const char *const clv_shape_kind_names[];

typedef struct clv_sphere {
    clv_vec3 centre;
    double radius;
} clv_sphere;

/* How far a shape representation is from its scan. NaN where it was not measured. */
typedef struct clv_fit_error {
    double volume;      /* relative, once scaled to the scan's volume */
    double inertia;     /* the worst relative error of its own principal moments */
    double surface_rms; /* distance between the surfaces, both ways, over grain size */
    double surface_max;
} clv_fit_error;

typedef struct clv_shape {
    clv_shape_kind kind;
    clv_vec3 inertia; /* principal moments over mass times size squared: the scan's, or 0.1 for a sphere */
    double reach;     /* the furthest point from the origin */
    clv_sphere *spheres;
    size_t sphere_count;
    clv_mesh *meshes;
    size_t mesh_count;
    clv_fit_error fit;
} clv_shape;

bool clv_shape_sphere(clv_shape *shape, clv_error *error);

/* The furthest point from the origin. */
double clv_spheres_reach(const clv_sphere *spheres, size_t count);
double clv_shape_reach(const clv_shape *shape);

/* Free the copy also on failure. */
bool clv_shape_copy(const clv_shape *source, clv_shape *copy, clv_error *error);
void clv_shape_free(clv_shape *shape);
