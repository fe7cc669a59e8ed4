/* A grid of rays runs through the grain along x. Along each, the surface should wind once around a point or
 * not at all, and the stretches where it does otherwise add up to the volume that is miscounted. The grid is
 * laid in the grain frame, so the answer does not depend on how the grain lay in the scanner. */
#include "shape/repair/repair.h"

#include "base/extent.h"
#include "base/memory.h"
#include "shape/distance.h"

enum { RAYS_A_SIDE = 64, MAX_HITS = 1000 * RAYS_A_SIDE * RAYS_A_SIDE };

/* Shares of the volume. */
static const double NOTED = 0.001;
static const double REFUSED = 0.01;

typedef struct hit {
    int ray;
    clv_piercing piercing;
} hit;

typedef struct ray_grid {
    clv_vec3 first; /* where the first ray starts */
    double y_spacing, z_spacing;
    hit *hits;
    size_t hit_count, hit_capacity;
} ray_grid;

static ray_grid lay_grid(const clv_mesh *mesh) {
    clv_extent box = clv_extent_of(mesh->vertices, mesh->vertex_count);
    clv_vec3 spacing = clv_scale(clv_sub(box.high, box.low), 1.0 / RAYS_A_SIDE);
    return (ray_grid){
        .first = {0, box.low.y + spacing.y / 2, box.low.z + spacing.z / 2},
        .y_spacing = spacing.y,
        .z_spacing = spacing.z,
    };
}

static bool add_hit(ray_grid *grid, hit found, clv_error *error) {
    if (grid->hit_count == MAX_HITS) {
        return clv_refuse(error, "the surface is folded into a thousand layers or more; remesh it");
    }
    if (!CLV_RESERVE(grid->hits, grid->hit_capacity, grid->hit_count + 1, error)) {
        return false;
    }
    grid->hits[grid->hit_count++] = found;
    return true;
}

static bool shoot_at(ray_grid *grid, const clv_mesh *mesh, size_t triangle, clv_error *error) {
    const double rounding = 1e-6; /* in spacings, so that a ray through an edge meets both its triangles */
    clv_vec3 a = clv_mesh_corner(mesh, triangle, 0), b = clv_mesh_corner(mesh, triangle, 1);
    clv_vec3 c = clv_mesh_corner(mesh, triangle, 2);
    clv_vec3 low = clv_sub(clv_lesser(clv_lesser(a, b), c), grid->first);
    clv_vec3 high = clv_sub(clv_greater(clv_greater(a, b), c), grid->first);
    int first_row = (int)(low.y / grid->y_spacing + 1 - rounding);
    int first_column = (int)(low.z / grid->z_spacing + 1 - rounding);
    for (int row = first_row; row <= high.y / grid->y_spacing + rounding; row++) {
        for (int column = first_column; column <= high.z / grid->z_spacing + rounding; column++) {
            clv_vec3 start =
                clv_add(grid->first, (clv_vec3){0, row * grid->y_spacing, column * grid->z_spacing});
            hit found = {row * RAYS_A_SIDE + column, clv_pierce(mesh, triangle, start)};
            if (found.piercing.sense != 0 && !add_hit(grid, found, error)) {
                return false;
            }
        }
    }
    return true;
}

static int along_rays(const void *a, const void *b) {
    const hit *first = a;
    const hit *second = b;
    double lead = first->piercing.distance - second->piercing.distance;
    return first->ray != second->ray ? first->ray - second->ray : (lead > 0) - (lead < 0);
}

static double miscounted_volume(ray_grid *grid) {
    if (grid->hit_count > 0) {
        qsort(grid->hits, grid->hit_count, sizeof *grid->hits, along_rays);
    }
    double length = 0;
    int winding = 0;
    for (size_t i = 1; i < grid->hit_count; i++) {
        const hit *from = &grid->hits[i - 1], *to = &grid->hits[i];
        winding = from->ray == to->ray ? winding - from->piercing.sense : 0;
        length += abs(winding - (winding > 0)) * (to->piercing.distance - from->piercing.distance);
    }
    return length * grid->y_spacing * grid->z_spacing;
}

bool clv_check_crossings(clv_scan *scan, clv_error *error) {
    ray_grid grid = lay_grid(&scan->surface);
    bool ok = true;
    for (size_t i = 0; ok && i < scan->surface.triangle_count; i++) {
        ok = shoot_at(&grid, &scan->surface, i, error);
    }
    double share = ok ? miscounted_volume(&grid) / CLV_UNIT_VOLUME : 0;
    free(grid.hits);
    if (share > REFUSED) {
        return clv_refuse(
            error,
            "the surface passes through itself, which miscounts about %.0f%% of its volume, where at "
            "most %g%% is let pass; remesh it",
            100 * share, 100 * REFUSED);
    }
    if (share > NOTED) {
        clv_notes_add(&scan->repairs,
                      "left a surface that passes through itself (about %.1g%% of the volume is miscounted)",
                      100 * share);
    }
    return ok;
}
