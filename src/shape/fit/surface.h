/* The distance between a shape representation's surface and its scan's. */
#pragma once

#include "shape/scan.h"

/* Fills in surface_rms and surface_max. */
bool clv_measure_surface_error(const clv_scan *scan, clv_shape *shape, clv_error *error);
