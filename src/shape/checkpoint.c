#include "shape/checkpoint.h"

static const clv_layout triangle_layout = CLV_LAYOUT(clv_triangle, CLV_MEMBER(clv_triangle, corners));
static const clv_layout sphere_layout =
    CLV_LAYOUT(clv_sphere, CLV_MEMBER(clv_sphere, centre), CLV_MEMBER(clv_sphere, radius));

#define SHAPE(member) CLV_MEMBER(clv_shape, member)
static const clv_layout shape_layout =
    CLV_LAYOUT(clv_shape, SHAPE(kind), SHAPE(inertia), SHAPE(reach), SHAPE(fit.volume), SHAPE(fit.inertia),
               SHAPE(fit.surface_rms), SHAPE(fit.surface_max));

#define SCAN(member) CLV_MEMBER(clv_scan, member)
static const clv_layout scan_layout =
    CLV_LAYOUT(clv_scan, SCAN(inertia), SCAN(size), SCAN(centre), SCAN(axes));

bool clv_archive_mesh(clv_archive *archive, clv_mesh *mesh) {
    clv_archive_list(archive, "vertices", &clv_vectors, &mesh->vertices, &mesh->vertex_count, NULL);
    clv_archive_list(archive, "triangles", &triangle_layout, &mesh->triangles, &mesh->triangle_count, NULL);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        clv_archive_require(archive, mesh->triangles[i / 3].corners[i % 3] < mesh->vertex_count,
                            "a triangle with a missing corner");
    }
    return !archive->failed;
}

bool clv_archive_shape(clv_archive *archive, clv_shape *shape) {
    clv_archive_rows(archive, "shape", &shape_layout, shape, 1);
    clv_archive_list(archive, "spheres", &sphere_layout, &shape->spheres, &shape->sphere_count, NULL);
    clv_archive_items(archive, "meshes", sizeof(clv_mesh), &shape->meshes, &shape->mesh_count, NULL);
    for (size_t i = 0; i < shape->mesh_count; i++) {
        clv_archive_mesh(archive, &shape->meshes[i]);
    }
    bool is_round = shape->kind == CLV_SHAPE_SPHERE || shape->kind == CLV_SHAPE_CLUMP;
    return clv_archive_require(archive,
                               shape->kind < CLV_SHAPE_KIND_COUNT &&
                                   (is_round ? shape->sphere_count : shape->mesh_count) > 0,
                               "a shape without a form");
}

/* It gives the scan's reach, by which experiments size their apparatus. */
static void archive_furthest_vertex(clv_archive *archive, clv_mesh *surface) {
    if (archive->loading) {
        clv_archive_list(archive, "furthest", &clv_vectors, &surface->vertices, &surface->vertex_count, NULL);
        return;
    }
    clv_vec3 furthest = {0};
    for (size_t i = 0; i < surface->vertex_count; i++) {
        furthest = clv_length(surface->vertices[i]) > clv_length(furthest) ? surface->vertices[i] : furthest;
    }
    clv_archive_rows(archive, "furthest", &clv_vectors, &furthest, surface->vertex_count > 0);
}

bool clv_archive_scan_set(clv_archive *archive, clv_scan_set *set) {
    clv_archive_list(archive, "scans", &scan_layout, &set->scans, &set->count, &set->capacity);
    for (size_t i = 0; i < set->count; i++) {
        clv_scan *scan = &set->scans[i];
        clv_archive_string(archive, "file", &scan->file);
        archive_furthest_vertex(archive, &scan->surface);
        clv_archive_list(archive, "spheres", &sphere_layout, &scan->spheres, &scan->sphere_count, NULL);
        clv_archive_notes(archive, "repairs", &scan->repairs);
        clv_archive_require(archive, scan->file != NULL, "a scan without a name");
    }
    clv_archive_items(archive, "refusals", sizeof(clv_refusal), &set->refusals, &set->refusal_count,
                      &set->refusal_capacity);
    for (size_t i = 0; i < set->refusal_count; i++) {
        clv_refusal *refusal = &set->refusals[i];
        clv_archive_string(archive, "file", &refusal->file);
        clv_archive_string(archive, "reason", &refusal->reason);
        clv_archive_require(archive, refusal->file && refusal->reason, "a refusal without a reason");
    }
    return clv_archive_notes(archive, "warnings", &set->warnings);
}
