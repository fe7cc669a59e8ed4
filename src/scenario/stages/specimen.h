/* Where the grains of specimen.file stand. They are never moved: the apparatus is built around them. */
#pragma once

#include "model/model.h"

/* From an upright axis: to the furthest centre, to half a size beyond it, and clear of any attitude. */
typedef struct clv_radii {
    double centres, radius, clearance;
} clv_radii;

typedef struct clv_specimen_extent {
    clv_vec3 foot; /* of its own axis; each coordinate is 0 where the specimen stands about there */
    double height; /* twice that of its centre of mass, over the foot */
    double size_max;
    clv_radii from_z_axis, from_own_axis;
} clv_specimen_extent;

/* `reach` is the furthest that any shape extends from its centre, in sizes. */
clv_specimen_extent clv_measure_specimen(const clv_model *model, double reach);

/* Warns where a specimen, shifted so, is not the column that fills the tube and stands on its foot. */
void clv_warn_of_loose_fit(clv_model *model, const clv_specimen_extent *extent, clv_vec3 shift,
                           const clv_wall *tube);
