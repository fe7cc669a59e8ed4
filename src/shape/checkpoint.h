/* The checkpoint form of meshes, shapes and scans. Each loads into one that holds nothing yet. */
#pragma once

#include "base/archive.h"
#include "shape/scan.h"

bool clv_archive_mesh(clv_archive *archive, clv_mesh *mesh);
bool clv_archive_shape(clv_archive *archive, clv_shape *shape);

/* Of each surface it keeps one vertex, the furthest. Only fitting needs the rest. */
bool clv_archive_scan_set(clv_archive *archive, clv_scan_set *set);
