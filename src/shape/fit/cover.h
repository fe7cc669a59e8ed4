/* Spheres whose outer surface follows points on a scan. */
#pragma once

#include "base/random.h"
#include "shape/distance.h"
#include "shape/fit/samples.h"
#include "shape/shape.h"

typedef struct clv_cover {
    const clv_mesh *surface;
    clv_distance_tree *tree;
    clv_sphere *spheres;
    size_t count;

    clv_samples samples;
    double *gaps;     /* from each sample to its sphere; negative inside */
    uint32_t *owners; /* the sphere of least gap */
    struct clv_sample_patch *patches;
    size_t patch_count;
    double least_radius;
    double thickness; /* twice the volume over the area, which for a plate is its thickness */
    clv_random random;
    struct clv_sphere_step *steps;
} clv_cover;

/* Starts with no spheres and room for `capacity`. Free the cover also on failure. */
bool clv_cover_create(const clv_mesh *surface, size_t capacity, clv_cover *cover, clv_error *error);
void clv_cover_free(clv_cover *cover);

/* Adds spheres where they help most, until there are `count`. */
bool clv_cover_grow(clv_cover *cover, size_t count, clv_error *error);

/* Moves and resizes the spheres to lessen the gaps. */
void clv_cover_refine(clv_cover *cover, int rounds);

/* Replaces the spheres, with none if `count` is 0. */
void clv_cover_set(clv_cover *cover, const clv_sphere *spheres, size_t count);

/* Drops the spheres that are nearest to no sample. */
void clv_cover_prune(clv_cover *cover);

double clv_cover_rms_gap(const clv_cover *cover);
