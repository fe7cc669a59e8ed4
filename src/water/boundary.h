/* The walls as the water meets them. */
#pragma once

#include "water/state.h"

/* Faces whose normals have a greater cosine are one curved wall, and not two that meet in a corner. */
#define WATER_SAME_FACE 0.7

/* The walls within reach of a point, as they will stand after `ahead` seconds. `near` is scratch memory. */
bool clv_water_find_walls(const clv_water *water, const clv_water_surroundings *around, clv_vec3 point,
                          double ahead, clv_triangle_list *near, water_clearance *clearance,
                          clv_error *error);

/* Whether water may not start here: behind a plane, or so near a wall that its side is in doubt. */
bool clv_water_is_walled(const clv_water *water, const water_clearance *clearance);

/* The height against gravity under which nothing could catch water any more, or -INFINITY. */
double clv_water_loss_level(const clv_water *water, const clv_water_surroundings *around);

/* Whether a point at `offset` from the one with this contact lies behind its wall. */
static inline bool water_is_behind(const water_contact *contact, clv_vec3 offset) {
    return contact->thin && clv_dot(offset, contact->normal) < -contact->distance;
}
