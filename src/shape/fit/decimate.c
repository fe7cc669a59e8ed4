/* Collapsing edges keeps a mesh closed, but meshoptimizer lets it fold: a narrow ridge becomes two triangles
 * back to back, and a narrow tunnel an edge of four. Those are taken out afterwards. */
#include "shape/fit/decimate.h"

#include <float.h>

#include <meshoptimizer.h>

#include "base/memory.h"
#include "shape/mass.h"

/* The last arguments of meshopt_simplify. Version 0.18 put options before the place for the error reached. */
#if MESHOPTIMIZER_VERSION >= 180
#define DEFAULTS 0, NULL
#elif MESHOPTIMIZER_VERSION >= 160
#define DEFAULTS NULL
#else
#error "Colluvia needs meshoptimizer 0.16 or later"
#endif

enum { MEMORY_A_TRIANGLE = 160 };

typedef struct edge_use {
    uint32_t low, high; /* the edge's vertices */
    uint32_t apex, triangle;
} edge_use;

_Static_assert(sizeof(clv_triangle) == 3 * sizeof(unsigned), "meshoptimizer reads the triangles in place");

static bool simplify(const clv_mesh *mesh, size_t triangles, clv_mesh *draft, clv_error *error) {
    float(*positions)[3] = clv_allocate(mesh->vertex_count, sizeof *positions, error);
    /* meshoptimizer cannot report that it ran out of memory. */
    if (!positions || !clv_has_memory(mesh->triangle_count * MEMORY_A_TRIANGLE)) {
        free(positions);
        return clv_out_of_memory(error);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        positions[i][0] = (float)mesh->vertices[i].x;
        positions[i][1] = (float)mesh->vertices[i].y;
        positions[i][2] = (float)mesh->vertices[i].z;
    }
    size_t index_count = meshopt_simplify(
        (unsigned *)draft->triangles, (const unsigned *)mesh->triangles, 3 * mesh->triangle_count,
        (const float *)positions, mesh->vertex_count, sizeof *positions, 3 * triangles, FLT_MAX, DEFAULTS);
    draft->triangle_count = index_count / 3;
    free(positions);
    return true;
}

static int by_edge_and_apex(const void *first, const void *second) {
    const edge_use *a = first, *b = second;
    const uint32_t keys[4][2] = {
        {a->low, b->low}, {a->high, b->high}, {a->apex, b->apex}, {a->triangle, b->triangle}};
    for (int i = 0; i < 4; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static bool same_edge(const edge_use *a, const edge_use *b) {
    return a->low == b->low && a->high == b->high;
}

static void list_edges(const clv_mesh *mesh, edge_use *uses) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i / 3].corners;
        uint32_t from = corners[i % 3], to = corners[(i + 1) % 3];
        uses[i] =
            (edge_use){from < to ? from : to, from < to ? to : from, corners[(i + 2) % 3], (uint32_t)(i / 3)};
    }
    qsort(uses, 3 * mesh->triangle_count, sizeof *uses, by_edge_and_apex);
}

/* Whether two triangles on the same three vertices are wound in opposite senses. */
static bool are_back_to_back(const clv_triangle *a, const clv_triangle *b) {
    int start = (b->corners[1] == a->corners[0]) + 2 * (b->corners[2] == a->corners[0]);
    return !clv_is_collapsed(a) && !clv_is_collapsed(b) && b->corners[(start + 1) % 3] == a->corners[2];
}

static bool collapse_fins(clv_mesh *mesh, const edge_use *uses) {
    bool found = false;
    for (size_t i = 1; i < 3 * mesh->triangle_count; i++) {
        clv_triangle *a = &mesh->triangles[uses[i - 1].triangle], *b = &mesh->triangles[uses[i].triangle];
        if (same_edge(&uses[i - 1], &uses[i]) && uses[i - 1].apex == uses[i].apex && are_back_to_back(a, b)) {
            *a = *b = (clv_triangle){0};
            found = true;
        }
    }
    return found;
}

static bool collapse_crowded_edges(clv_mesh *mesh, const edge_use *uses) {
    bool found = false;
    for (size_t i = 2; i < 3 * mesh->triangle_count; i++) {
        if (!same_edge(&uses[i - 2], &uses[i])) {
            continue;
        }
        for (size_t j = 0; j < 3 * mesh->triangle_count; j++) {
            uint32_t *corner = &mesh->triangles[j / 3].corners[j % 3];
            *corner = *corner == uses[i].high ? uses[i].low : *corner;
        }
        found = true;
    }
    return found;
}

static bool unfold(clv_mesh *mesh, clv_error *error) {
    edge_use *uses = clv_allocate(3 * mesh->triangle_count, sizeof *uses, error);
    if (!uses) {
        return false;
    }
    for (bool changed = true; changed; clv_drop_collapsed(mesh)) {
        list_edges(mesh, uses);
        changed = collapse_fins(mesh, uses) || collapse_crowded_edges(mesh, uses);
    }
    free(uses);
    return true;
}

static bool check_solid(const clv_mesh *mesh, size_t triangles, clv_error *error) {
    return (mesh->triangle_count <= triangles && clv_mass_of(mesh).volume > 0) ||
           clv_refuse(error, "the surface cannot be cut down to a solid of %zu triangles; allow more",
                      triangles);
}

bool clv_decimate(const clv_mesh *mesh, size_t triangles, clv_mesh *coarse, clv_error *error) {
    if (mesh->triangle_count <= triangles) {
        return clv_mesh_copy(mesh, coarse, error);
    }
    clv_mesh draft;
    if (!clv_mesh_copy(mesh, &draft, error)) {
        return false;
    }
    bool ok = simplify(mesh, triangles, &draft, error) && unfold(&draft, error) &&
              check_solid(&draft, triangles, error) && clv_mesh_copy_used(&draft, coarse, error);
    clv_mesh_free(&draft);
    return ok;
}
