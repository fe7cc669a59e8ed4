#include "shape/fit/cell.h"

#include <string.h>

/* In grain sizes. */
#define IN_PLANE 1e-9

static double snapped_height(clv_half_space space, clv_vec3 point) {
    double height = clv_height_above(space, point);
    return fabs(height) < IN_PLANE ? 0 : height;
}

/* Both triangles at an edge get the same bits for its crossing. */
static uint32_t add_crossing(clv_mesh *draft, clv_half_space space, uint32_t below, uint32_t above) {
    clv_vec3 from = draft->vertices[below], to = draft->vertices[above];
    double depth = -clv_height_above(space, from);
    double share = depth / (depth + clv_height_above(space, to));
    draft->vertices[draft->vertex_count] = clv_add_scaled(from, clv_sub(to, from), share);
    return (uint32_t)draft->vertex_count++;
}

static void clip_triangle(const clv_mesh *surface, size_t triangle, clv_half_space space, clv_mesh *draft) {
    const uint32_t *corners = surface->triangles[triangle].corners;
    double heights[3];
    for (int i = 0; i < 3; i++) {
        heights[i] = snapped_height(space, surface->vertices[corners[i]]);
    }
    if (heights[0] >= 0 && heights[1] >= 0 && heights[2] >= 0) {
        bool in_plane = heights[0] + heights[1] + heights[2] == 0;
        if (!in_plane || clv_dot(clv_triangle_area_vector(surface, triangle), space.normal) <= 0) {
            return;
        }
    }
    uint32_t outline[6];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (heights[i] <= 0) {
            outline[count++] = corners[i];
        }
        if (heights[i] * heights[next] < 0) {
            int below = heights[i] < 0 ? i : next;
            outline[count++] = add_crossing(draft, space, corners[below], corners[i + next - below]);
        }
    }
    for (int i = 2; i < count; i++) {
        draft->triangles[draft->triangle_count++] = (clv_triangle){{outline[0], outline[i - 1], outline[i]}};
    }
}

bool clv_clip_surface(const clv_mesh *surface, clv_half_space space, clv_mesh *clipped, clv_error *error) {
    clv_mesh draft;
    size_t doubled = 2 * surface->triangle_count;
    if (!clv_mesh_create(surface->vertex_count + doubled, doubled, &draft, error)) {
        return false;
    }
    memcpy(draft.vertices, surface->vertices, surface->vertex_count * sizeof *draft.vertices);
    draft.vertex_count = surface->vertex_count;
    draft.triangle_count = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        clip_triangle(surface, i, space, &draft);
    }
    bool ok = clv_mesh_copy_used(&draft, clipped, error);
    clv_mesh_free(&draft);
    return ok;
}
