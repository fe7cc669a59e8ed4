#include "scenario/stages/specimen.h"

/* A poured column's middle misses the z axis by a little, and its own axis would narrow it by less. */
static const double NARROWER = 0.99;

/* In mean sizes. The lowest grain of a settled column is nearer the floor, whatever its shape. */
static const double GAP_MIN = 0.5;

/* A column that was poured into the tube covers over 0.9 of its floor, and a square one 0.67. */
static const double COVER_MIN = 0.75;

/* Fewer grains are no column, but were placed one by one. */
enum { COLUMN_GRAINS_MIN = 20 };

static double distance_from(clv_vec3 axis, const clv_given_grain *grain) {
    return hypot(grain->position.x - axis.x, grain->position.y - axis.y);
}

static clv_radii radii_from(clv_vec3 axis, const clv_model *model, double reach) {
    clv_radii radii = {0};
    for (const clv_given_grain *grain = model->specimen; grain < model->specimen + model->specimen_count;
         grain++) {
        double distance = distance_from(axis, grain);
        radii.centres = fmax(radii.centres, distance);
        radii.radius = fmax(radii.radius, distance + grain->size / 2);
        radii.clearance = fmax(radii.clearance, distance + grain->size * reach);
    }
    return radii;
}

/* The own axis is the middle of the bounding box, which a column's wall sets far more closely than its
 * grains set the centre of mass. */
clv_specimen_extent clv_measure_specimen(const clv_model *model, double reach) {
    clv_specimen_extent extent = {.from_z_axis = radii_from((clv_vec3){0}, model, reach)};
    clv_vec3 low = {INFINITY, INFINITY, INFINITY}, high = clv_scale(low, -1);
    double mass = 0, moment = 0;
    for (const clv_given_grain *grain = model->specimen; grain < model->specimen + model->specimen_count;
         grain++) {
        const clv_vec3 half = {grain->size / 2, grain->size / 2, grain->size / 2};
        low = clv_lesser(low, clv_sub(grain->position, half));
        high = clv_greater(high, clv_add(grain->position, half));
        mass += grain->mass;
        moment += grain->mass * grain->position.z;
        extent.size_max = fmax(extent.size_max, grain->size);
    }
    const clv_vec3 middle = clv_scale(clv_add(low, high), 0.5);
    if (!model->settings->first_defaults) {
        bool is_off_axis = radii_from(middle, model, reach).radius < NARROWER * extent.from_z_axis.radius;
        extent.foot = is_off_axis ? middle : (clv_vec3){0};
        extent.foot.z = low.z > GAP_MIN * clv_model_moment(model, 1) ? low.z : 0;
    }
    extent.height = 2 * moment / mass - 2 * extent.foot.z;
    extent.from_own_axis = radii_from(extent.foot, model, reach);
    return extent;
}

/* A full disc has a mean square radius of R^2 / 2 about its middle, and a ball adds d^2 / 10 of its own. */
static double share_covered(const clv_model *model, clv_vec3 axis, double radius) {
    double mass = 0, moment = 0;
    for (const clv_given_grain *grain = model->specimen; grain < model->specimen + model->specimen_count;
         grain++) {
        mass += grain->mass;
        moment += grain->mass * (pow(distance_from(axis, grain), 2) + pow(grain->size, 2) / 10);
    }
    return 2 * moment / mass / pow(radius, 2);
}

void clv_warn_of_loose_fit(clv_model *model, const clv_specimen_extent *extent, clv_vec3 shift,
                           const clv_wall *tube) {
    if (model->specimen_count < COLUMN_GRAINS_MIN) {
        return;
    }
    double covered = share_covered(model, extent->foot, tube->radius);
    if (covered < COVER_MIN) {
        clv_notes_add(
            &model->warnings,
            "the specimen covers only about %.0f%% of its cylinder's floor. The packing, the aspect "
            "ratio, the laws of run-out and the CA's column all take the cylinder as full",
            100 * covered);
    }
    double gap = extent->foot.z + shift.z - fmax(0, tube->origin.z);
    if (gap > GAP_MIN * clv_model_moment(model, 1)) {
        clv_notes_add(&model->warnings,
                      "the specimen starts %.3g mm above the floor and falls first, so it runs out further "
                      "than a column that stands",
                      1e3 * gap);
    }
}
