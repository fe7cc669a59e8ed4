/* The parts of a mesh that hold together across edges with just two triangles. */
#pragma once

#include "base/text.h"
#include "shape/repair/edges.h"

typedef struct clv_mesh_patch {
    size_t first, triangle_count; /* its range of `members` */
    size_t flipped_count;         /* triangles that were wound against its first one */
    bool has_border;              /* an edge of it has one triangle, or more than two */
    bool is_one_sided;            /* no winding suits it, as with a Moebius strip */
    double area;
    double volume; /* signed; of the cone from its centroid, so also an estimate for an open patch */
} clv_mesh_patch;

typedef struct clv_patches {
    clv_mesh_patch *items;
    size_t count, capacity;
    uint32_t *members; /* triangles, patch by patch */
} clv_patches;

/* Also winds the triangles of each patch alike, after which `edges` is out of date. Free the patches also on
 * failure. */
bool clv_find_patches(clv_mesh *mesh, const clv_edges *edges, clv_patches *patches, clv_error *error);
void clv_patches_free(clv_patches *patches);

/* ---- Tells the grain from what else a file holds. */

/* The patch of greatest volume. There must be one. */
const clv_mesh_patch *clv_outer_patch(const clv_patches *patches);

/* Notes the other patches as specks and bubbles to drop, or refuses them as too large for that. */
bool clv_check_other_patches(const clv_mesh *mesh, const clv_patches *patches, const clv_mesh_patch *outer,
                             clv_notes *repairs, clv_error *error);
