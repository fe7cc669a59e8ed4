/* The triangles are laid end to end along a Morton curve, and a point is taken at equal steps of area. */
#include "shape/fit/samples.h"

#include "base/memory.h"
#include "base/random.h"

enum { MORTON_BITS = 21 };

typedef struct placed_triangle {
    uint64_t place;
    size_t index;
} placed_triangle;

/* Puts two zeros between each two of 21 bits. */
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x1f00000000ffff;
    bits = (bits | bits << 16) & 0x1f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

static uint64_t morton_code(clv_vec3 point, double reach) {
    const double coordinates[3] = {point.x, point.y, point.z};
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t cell = (uint64_t)(fmax(0, coordinates[axis] / reach + 1) / 2 * ((1U << MORTON_BITS) - 1));
        code |= spread_bits(cell) << axis;
    }
    return code;
}

static int by_place(const void *first, const void *second) {
    const placed_triangle *a = first, *b = second;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static placed_triangle *along_curve(const clv_mesh *mesh, clv_error *error) {
    placed_triangle *order = clv_allocate(mesh->triangle_count, sizeof *order, error);
    if (!order) {
        return NULL;
    }
    double reach = clv_mesh_reach(mesh);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        order[i] = (placed_triangle){morton_code(clv_triangle_centre(mesh, i), reach), i};
    }
    qsort(order, mesh->triangle_count, sizeof *order, by_place);
    return order;
}

/* Maps the unit square onto the triangle, keeping areas, from the corner of least x. */
static clv_vec3 point_in_triangle(const clv_mesh *mesh, size_t triangle, double swept, double across) {
    int first = 0;
    for (int corner = 1; corner < 3; corner++) {
        if (clv_mesh_corner(mesh, triangle, corner).x < clv_mesh_corner(mesh, triangle, first).x) {
            first = corner;
        }
    }
    clv_vec3 apex = clv_mesh_corner(mesh, triangle, first);
    clv_vec3 left = clv_mesh_corner(mesh, triangle, (first + 1) % 3);
    clv_vec3 right = clv_mesh_corner(mesh, triangle, (first + 2) % 3);
    clv_vec3 on_base = clv_add_scaled(left, clv_sub(right, left), across);
    return clv_add_scaled(apex, clv_sub(on_base, apex), sqrt(swept));
}

static void take_samples(const clv_mesh *mesh, const placed_triangle *order, const char *purpose,
                         clv_samples *samples) {
    const double golden_ratio = (1 + sqrt(5)) / 2;
    clv_random random = clv_random_stream(0, purpose, 0);
    double step = clv_mesh_area(mesh) / (double)samples->capacity;
    double ahead = step * clv_random_between(&random, 0.1, 0.9);
    double across = clv_random_between(&random, 0, 1);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        clv_vec3 area_vector = clv_triangle_area_vector(mesh, order[i].index);
        double area = clv_length(area_vector);
        while (ahead < area && samples->count < samples->capacity) {
            clv_vec3 point = point_in_triangle(mesh, order[i].index, ahead / area, across);
            samples->items[samples->count++] = (clv_surface_point){point, clv_normalise(area_vector), step};
            across += golden_ratio;
            across -= (int)across;
            ahead += step;
        }
        ahead -= area;
    }
}

bool clv_sample_mesh(const clv_mesh *mesh, size_t count, const char *purpose, clv_samples *samples,
                     clv_error *error) {
    *samples =
        (clv_samples){.items = clv_allocate(count, sizeof(clv_surface_point), error), .capacity = count};
    placed_triangle *order = samples->items ? along_curve(mesh, error) : NULL;
    if (!order) {
        clv_samples_free(samples);
        return false;
    }
    take_samples(mesh, order, purpose, samples);
    free(order);
    return true;
}

clv_vec3 *clv_points_of(const clv_samples *samples, clv_error *error) {
    clv_vec3 *points = clv_allocate(samples->count, sizeof *points, error);
    for (size_t i = 0; points && i < samples->count; i++) {
        points[i] = samples->items[i].point;
    }
    return points;
}

void clv_samples_free(clv_samples *samples) {
    free(samples->items);
    *samples = (clv_samples){0};
}
