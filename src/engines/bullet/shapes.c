#include "engines/bullet/state.h"

#include "base/memory.h"
#include "engines/bullet/units.h"

/* Bullet wraps a polyhedron in a margin, here over its size. The core is shrunk by as much. */
static const double MARGIN = 0.01;

/* A spike is drawn in by no more margins than this. */
static const double DEEPEST_SHRINK = 3;

/* Sums over the faces at a vertex, each weighted by its angle there. */
typedef struct corner_sum {
    double angle;
    clv_vec3 normal;
    clv_mat3 spread; /* the outer product of the normal with itself */
} corner_sum;

static void add_face(corner_sum *sum, clv_vec3 normal, double angle) {
    clv_vec3 weighted = clv_scale(normal, angle);
    clv_vec3 *rows = sum->spread.rows;
    sum->angle += angle;
    sum->normal = clv_add(sum->normal, weighted);
    rows[0] = clv_add_scaled(rows[0], weighted, normal.x);
    rows[1] = clv_add_scaled(rows[1], weighted, normal.y);
    rows[2] = clv_add_scaled(rows[2], weighted, normal.z);
}

static void sum_corners(const clv_mesh *mesh, corner_sum *sums) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        for (int k = 0; k < 3; k++) {
            clv_vec3 vertex = mesh->vertices[corners[k]];
            clv_vec3 next = clv_sub(mesh->vertices[corners[(k + 1) % 3]], vertex);
            clv_vec3 previous = clv_sub(mesh->vertices[corners[(k + 2) % 3]], vertex);
            clv_vec3 normal = clv_cross(next, previous);
            double angle = atan2(clv_length(normal), clv_dot(next, previous));
            add_face(&sums[corners[k]], clv_normalise(normal), angle);
        }
    }
}

/* The move that lifts every face at a vertex by 1, in least squares. Where the faces leave it open, as on a
 * flat, a weak pull holds it to the mean normal. */
static clv_vec3 unit_lift(const corner_sum *sum) {
    double pull = 0.01 * sum->angle;
    double squared = clv_dot(sum->normal, sum->normal);
    if (!(squared > 0)) {
        return (clv_vec3){0};
    }
    clv_vec3 wanted = clv_add_scaled(sum->normal, sum->normal, pull * sum->angle / squared);
    clv_vec3 x = clv_add(sum->spread.rows[0], (clv_vec3){pull, 0, 0});
    clv_vec3 y = clv_add(sum->spread.rows[1], (clv_vec3){0, pull, 0});
    clv_vec3 z = clv_add(sum->spread.rows[2], (clv_vec3){0, 0, pull});
    clv_mat3 adjugate = {{clv_cross(y, z), clv_cross(z, x), clv_cross(x, y)}};
    clv_vec3 lift = clv_scale(clv_mat3_apply(&adjugate, wanted), 1 / clv_dot(x, adjugate.rows[0]));
    return clv_scale(lift, fmin(1, DEEPEST_SHRINK / clv_length(lift)));
}

static bool shrink(const clv_mesh *mesh, clv_shim_vec *core, clv_error *error) {
    corner_sum *sums = clv_allocate(mesh->vertex_count, sizeof *sums, error);
    if (!sums) {
        return false;
    }
    sum_corners(mesh, sums);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        core[i] = clv_to_shim(clv_add_scaled(mesh->vertices[i], unit_lift(&sums[i]), -MARGIN), 1);
    }
    free(sums);
    return true;
}

static void describe_spheres(const clv_shape *shape, clv_shim_piece *pieces, clv_shim_vec *vertices) {
    for (size_t i = 0; i < shape->sphere_count; i++) {
        vertices[i] = clv_to_shim(shape->spheres[i].centre, 1);
        pieces[i] =
            (clv_shim_piece){.vertices = &vertices[i], .vertex_count = 1, .radius = shape->spheres[i].radius};
    }
}

static bool describe_meshes(const clv_shape *shape, clv_shim_piece *pieces, clv_shim_vec *vertices,
                            clv_error *error) {
    for (size_t i = 0; i < shape->mesh_count; i++) {
        const clv_mesh *mesh = &shape->meshes[i];
        if (!shrink(mesh, vertices, error)) {
            return false;
        }
        pieces[i] =
            (clv_shim_piece){.vertices = vertices, .vertex_count = mesh->vertex_count, .radius = MARGIN};
        if (shape->kind == CLV_SHAPE_MESH) {
            pieces[i].corners = (const uint32_t *)mesh->triangles;
            pieces[i].triangle_count = mesh->triangle_count;
        }
        vertices += mesh->vertex_count;
    }
    return true;
}

bool clv_bullet_add_shape(clv_shim *shim, const clv_shape *shape, clv_error *error) {
    bool of_spheres = shape->kind == CLV_SHAPE_SPHERE || shape->kind == CLV_SHAPE_CLUMP;
    size_t piece_count = of_spheres ? shape->sphere_count : shape->mesh_count;
    size_t vertex_count = 0;
    for (size_t i = 0; i < piece_count; i++) {
        vertex_count += of_spheres ? 1 : shape->meshes[i].vertex_count;
    }
    clv_shim_piece *pieces = clv_allocate(piece_count, sizeof *pieces, error);
    clv_shim_vec *vertices = clv_allocate(vertex_count, sizeof *vertices, error);
    bool ok = pieces && vertices;
    if (ok && of_spheres) {
        describe_spheres(shape, pieces, vertices);
    } else if (ok) {
        ok = describe_meshes(shape, pieces, vertices, error);
    }
    ok = ok && clv_shim_succeeded(clv_shim_add_shape(shim, &(clv_shim_shape){pieces, piece_count}), error);
    free(pieces);
    free(vertices);
    return ok;
}
