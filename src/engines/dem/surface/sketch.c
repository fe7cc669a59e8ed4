#include "engines/dem/surface/sketch.h"

#include <string.h>

#include "engines/dem/surface/solid.h"

static const double out_of_reach = 1e12;

static void set_row(float *row, clv_vec3 vector, double scalar) {
    row[0] = (float)vector.x;
    row[1] = (float)vector.y;
    row[2] = (float)vector.z;
    row[3] = (float)scalar;
}

corner_sketch clv_sketch_corner(const solid_corner *corner, clv_vec3 origin) {
    clv_vec3 at = corner->tip ? clv_sub(corner->at, origin) : (clv_vec3){out_of_reach, 0, 0};
    corner_sketch sketch = {.at = {(float)at.x, (float)at.y, (float)at.z}};
    memcpy(sketch.fan, corner->fan, sizeof sketch.fan);
    return sketch;
}

ridge_sketch clv_sketch_ridge(const solid_ridge *ridge, clv_vec3 origin, double range) {
    clv_vec3 middle = clv_sub(ridge->middle, origin);
    double half = ridge->half_length;
    double nearest = fmax(-half, fmin(-clv_dot(middle, ridge->along), half));
    double low = fmax(-half, nearest - range);
    double high = fmin(half, nearest + range);
    middle = clv_add_scaled(middle, ridge->along, (low + high) / 2);
    ridge_sketch sketch = {.middle = {(float)middle.x, (float)middle.y, (float)middle.z},
                           .half_length = (float)((high - low) / 2)};
    set_row(sketch.along, ridge->along, ridge->outward.x);
    set_row(sketch.wings[0], ridge->wings[0], ridge->outward.y);
    set_row(sketch.wings[1], ridge->wings[1], ridge->outward.z);
    return sketch;
}

facet_sketch clv_sketch_facet(const solid_facet *facet, clv_vec3 origin) {
    facet_sketch sketch;
    double offset = facet->offset - clv_dot(facet->normal, origin);
    set_row(sketch.planes[0], facet->normal, facet->radius > 0 ? offset : -out_of_reach);
    for (int k = 0; k < 3; k++) {
        const solid_side *side = &facet->sides[k];
        double unit = 1 / sqrt(1 + side->overhang * side->overhang);
        set_row(sketch.planes[k + 1],
                clv_scale(clv_add_scaled(side->outward, facet->normal, side->overhang), unit),
                unit * (side->offset - clv_dot(side->outward, origin) + side->overhang * offset));
    }
    return sketch;
}
