/* Makes sure that the triangles of each polygon cover it once, and nothing else. */
#pragma once

#include "shape/import/polygons.h"

/* The mesh has the vertices of the finished polygons, and the triangles that Assimp made of them, face by
 * face. A face that it folded or gave up on is split again. One that crosses itself is refused. */
bool clv_mend_faces(const clv_polygons *polygons, clv_mesh *mesh, clv_error *error);
