/* Assimp 5.2 cuts an ear off a polygon even where another corner lies on the cut, as in an L, and then folds
 * triangles back over the outside. The signed areas still add up, so a fold shows as a triangle that faces
 * the wrong way. Such a face is split by clipping ears (Meisters 1975), with a test that heeds the cut. */
#include "shape/import/faces.h"

#include <string.h>

#include "base/memory.h"

/* Of a face's area. Corners in line give slivers that face either way, by the rounding of the file. */
static const double rounding = 1e-6;

/* A face is seen along its normal, since it need not be quite flat. */
typedef struct face {
    const clv_vec3 *vertices;
    const uint32_t *corners;
    size_t size;
    clv_vec3 normal;
    double slack; /* an area that counts as none */
} face;

static clv_vec3 area_vector(const face *polygon, uint32_t a, uint32_t b, uint32_t c) {
    const clv_vec3 *at = polygon->vertices;
    return clv_scale(clv_cross(clv_sub(at[b], at[a]), clv_sub(at[c], at[a])), 0.5);
}

/* Positive where the three vertices turn as the face does. */
static double signed_area(const face *polygon, uint32_t a, uint32_t b, uint32_t c) {
    return clv_dot(area_vector(polygon, a, b, c), polygon->normal);
}

/* The halves of a bow tie cancel, so its normal is that of its largest part. */
static face face_of(const clv_vec3 *vertices, const uint32_t *corners, size_t size) {
    face polygon = {.vertices = vertices, .corners = corners, .size = size};
    clv_vec3 sum = {0}, largest = {0};
    double reach = 0;
    for (size_t i = 1; i + 1 < size; i++) {
        clv_vec3 part = area_vector(&polygon, corners[0], corners[i], corners[i + 1]);
        sum = clv_add(sum, part);
        largest = clv_length(part) > clv_length(largest) ? part : largest;
        reach = fmax(reach, clv_distance(vertices[corners[0]], vertices[corners[i]]));
    }
    polygon.normal = clv_normalise(clv_length(sum) > rounding * clv_length(largest) ? sum : largest);
    bool is_line = clv_length(largest) <= rounding * reach * reach;
    polygon.slack = is_line ? INFINITY : rounding * fmax(clv_length(sum), clv_length(largest));
    return polygon;
}

static bool is_folded(const face *polygon, const clv_triangle *triangles) {
    for (const clv_triangle *next = triangles; next < triangles + polygon->size - 2; next++) {
        if (signed_area(polygon, next->corners[0], next->corners[1], next->corners[2]) < -polygon->slack) {
            return true;
        }
    }
    return false;
}

/* Whether one side has its ends on opposite sides of another's line. */
static bool straddles(const face *polygon, size_t side, size_t other) {
    const uint32_t *corners = polygon->corners;
    uint32_t from = corners[other], to = corners[(other + 1) % polygon->size];
    double first = signed_area(polygon, from, to, corners[side]);
    double second = signed_area(polygon, from, to, corners[(side + 1) % polygon->size]);
    return fmin(first, second) < -polygon->slack && fmax(first, second) > polygon->slack;
}

/* Sides may touch, as along the seam that joins a hole to the outline. */
static bool crosses_itself(const face *polygon) {
    for (size_t i = 2; i < polygon->size; i++) {
        for (size_t j = 0; j + 1 < i; j++) {
            if (straddles(polygon, i, j) && straddles(polygon, j, i)) {
                return true;
            }
        }
    }
    return false;
}

/* The corners that have yet to be clipped. */
typedef struct outline {
    uint32_t corners[CLV_MAX_FACE_CORNERS];
    double merits[CLV_MAX_FACE_CORNERS];
    size_t size;
} outline;

static clv_triangle ear_at(const outline *left, size_t tip) {
    return (clv_triangle){{left->corners[(tip + left->size - 1) % left->size], left->corners[tip],
                           left->corners[(tip + 1) % left->size]}};
}

/* Higher for a fatter ear, and 0 for a corner that is none. A repeated corner goes first. */
static double merit_of(const face *polygon, const outline *left, size_t tip) {
    const clv_triangle ear = ear_at(left, tip);
    if (clv_is_collapsed(&ear)) {
        return INFINITY;
    }
    uint32_t a = ear.corners[0], b = ear.corners[1], c = ear.corners[2];
    double area = signed_area(polygon, a, b, c);
    for (const uint32_t *other = left->corners; area > 0 && other < left->corners + left->size; other++) {
        double on_side = -rounding * area;
        if (*other != a && *other != b && *other != c && signed_area(polygon, c, a, *other) >= on_side &&
            signed_area(polygon, a, b, *other) >= on_side && signed_area(polygon, b, c, *other) >= on_side) {
            return 0;
        }
    }
    const clv_vec3 *at = polygon->vertices;
    double perimeter = clv_distance(at[a], at[b]) + clv_distance(at[b], at[c]) + clv_distance(at[c], at[a]);
    return fmax(0, area) / (perimeter * perimeter);
}

static size_t best_ear(const outline *left) {
    size_t best = 0;
    for (size_t i = 1; i < left->size; i++) {
        best = left->merits[i] > left->merits[best] ? i : best;
    }
    return best;
}

/* A clip changes only the corners beside it, except where sides touch, so all are weighed again once no ear
 * is left. If there is still none, the rest has no area or comes out folded. */
static void clip_ears(const face *polygon, clv_triangle *triangles) {
    outline left = {.size = polygon->size};
    memcpy(left.corners, polygon->corners, polygon->size * sizeof *left.corners);
    for (bool has_ears = true; left.size > 2;) {
        if (has_ears && left.merits[best_ear(&left)] == 0) {
            for (size_t i = 0; i < left.size; i++) {
                left.merits[i] = merit_of(polygon, &left, i);
            }
            has_ears = left.merits[best_ear(&left)] > 0;
        }
        size_t tip = best_ear(&left);
        *triangles++ = ear_at(&left, tip);
        left.size--;
        memmove(&left.corners[tip], &left.corners[tip + 1], (left.size - tip) * sizeof *left.corners);
        memmove(&left.merits[tip], &left.merits[tip + 1], (left.size - tip) * sizeof *left.merits);
        for (size_t i = 0; i < 2; i++) {
            size_t beside = (tip + left.size - i) % left.size;
            left.merits[beside] = merit_of(polygon, &left, beside);
        }
    }
}

static bool mend_face(const face *polygon, bool is_split, clv_triangle *triangles) {
    if (crosses_itself(polygon)) {
        return false;
    }
    if (!is_split || is_folded(polygon, triangles)) {
        clip_ears(polygon, triangles);
    }
    return !is_folded(polygon, triangles);
}

bool clv_mend_faces(const clv_polygons *polygons, clv_mesh *mesh, clv_error *error) {
    /* Where Assimp gave up on a face, which it does in silence, its triangles cannot be told apart by face.
     */
    bool is_split = mesh->triangle_count == polygons->triangle_count;
    if (!CLV_RESERVE(mesh->triangles, mesh->triangle_count, polygons->triangle_count, error)) {
        return false;
    }
    mesh->triangle_count = polygons->triangle_count;
    const uint32_t *corners = polygons->corners;
    clv_triangle *triangles = mesh->triangles;
    for (size_t i = 0; i < polygons->face_count; i++) {
        size_t size = polygons->face_sizes[i];
        if (size > 3) {
            const face polygon = face_of(mesh->vertices, corners, size);
            if (!mend_face(&polygon, is_split, triangles)) {
                clv_vec3 first = mesh->vertices[corners[0]];
                return clv_refuse(
                    error,
                    "face %zu, with %zu corners from [%g, %g, %g], crosses itself and so cannot be "
                    "split into triangles; put its corners in order, or export the mesh as triangles",
                    i + 1, size, first.x, first.y, first.z);
            }
        } else if (!is_split) {
            *triangles = (clv_triangle){{corners[0], corners[1], corners[2]}};
        }
        corners += size;
        triangles += size - 2;
    }
    return true;
}
