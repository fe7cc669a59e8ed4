/* Mesh files do not state their unit, so a mix of units shows only in the sizes. */
#pragma once

#include "shape/scan.h"

/* Brings the set's warning of mixed units up to date with its scans. */
bool clv_check_units(clv_scan_set *set, clv_error *error);
