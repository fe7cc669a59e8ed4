/* The volume of a convex hull, for a search that asks it of many small sets of points. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/vector.h"

/* 0 for points that lie in one plane. It moves each point by up to a billionth of their extent, and its cost
 * grows as the square of their count. */
bool clv_hull_volume(const clv_vec3 *points, size_t count, double *volume, clv_error *error);
