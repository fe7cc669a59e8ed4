/* The only calls of Assimp. The caller frees the mesh also on failure. */
#pragma once

#include "shape/import/polygons.h"

/* `stl` is a binary STL of just `count` facets, whose header says so. */
bool clv_assimp_read_stl(clv_bytes stl, size_t count, clv_mesh *mesh, clv_error *error);

/* Takes the vertices of the finished polygons. The triangles are sound only after clv_mend_faces. */
bool clv_assimp_triangulate(clv_polygons *polygons, clv_mesh *mesh, clv_error *error);
