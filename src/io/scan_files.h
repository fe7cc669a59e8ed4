/* A scan's repaired surface, put back where it lay in its file and in that file's unit. */
#pragma once

#include "shape/scan.h"

/* Binary PLY in double precision, which keeps report coordinates. */
void clv_write_scan_ply(const clv_scan *scan, clv_text *file);

bool clv_write_scan_stl(const clv_scan *scan, const char *title, clv_text *file, clv_error *error);
