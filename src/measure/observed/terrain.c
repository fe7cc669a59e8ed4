/* The points are joined by Delaunay triangles, which are drawn on a grid twice: all of them, to bridge the
 * scanner's shadows, and only the short ones, to show what was really seen. The deposit is the largest patch
 * that rises above the table's unevenness. */
#include "measure/observed/terrain.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/statistics.h"
#include "measure/heap_steps.h"
#include "shape/hull.h"

enum { TERRAIN_CELLS = 360000 };

/* In spacings of the points. */
static const double widest_seen_gap = 8;
static const double widest_smoothing = 2;

static const double bearable_noise = 0.005; /* of the height */

static double plan_distance(clv_vec3 a, clv_vec3 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

bool clv_draw_terrain(const clv_mesh *mesh, double longest, clv_grid *grid, clv_error *error) {
    if (!clv_grid_allocate(grid, error)) {
        return false;
    }
    for (size_t i = 0; i < grid->columns * grid->rows; i++) {
        grid->heights[i] = -INFINITY;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        clv_vec3 a = clv_mesh_corner(mesh, i, 0);
        clv_vec3 b = clv_mesh_corner(mesh, i, 1);
        clv_vec3 c = clv_mesh_corner(mesh, i, 2);
        if (fmax(plan_distance(a, b), fmax(plan_distance(b, c), plan_distance(c, a))) <= longest) {
            clv_draw_triangle(grid, a, b, c);
            clv_draw_triangle(grid, a, c, b);
        }
    }
    for (size_t i = 0; i < grid->columns * grid->rows; i++) {
        grid->heights[i] = isinf(grid->heights[i]) ? NAN : grid->heights[i];
    }
    return true;
}

/* The underside of the hull of the points lifted onto a paraboloid. A small random lift settles the ties of a
 * regular grid. */
bool clv_triangulate_cloud(const clv_cloud *cloud, clv_mesh *mesh, clv_error *error) {
    clv_vec3 *lifted = clv_duplicate(cloud->points, cloud->count, sizeof *lifted, error);
    if (!lifted) {
        return false;
    }
    const clv_grid *cells = &cloud->cells;
    clv_vec3 middle = {clv_grid_x(cells, cells->columns / 2), clv_grid_y(cells, cells->rows / 2), 0};
    double width = cells->cell * (double)(cells->columns + cells->rows);
    clv_random random = clv_random_stream(0, "lift", 0);
    for (size_t i = 0; i < cloud->count; i++) {
        double jitter = clv_random_between(&random, 0, 0.01 * cells->cell * cells->cell);
        lifted[i].z = (pow(plan_distance(lifted[i], middle), 2) + jitter) / width;
    }
    bool ok = clv_convex_hull(lifted, cloud->count, mesh, error);
    free(lifted);
    size_t kept = 0;
    for (size_t i = 0; ok && i < mesh->triangle_count; i++) {
        if (clv_normalise(clv_triangle_area_vector(mesh, i)).z < -0.1) {
            mesh->triangles[kept++] = mesh->triangles[i];
        }
    }
    mesh->triangle_count = kept;
    for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
        mesh->vertices[i].z = cells->heights[clv_cell_under(cells, mesh->vertices[i])];
    }
    return ok;
}

/* A running mean along one line of cells, which passes over NaN and keeps it. */
static void smooth_line(const double *from, double *to, size_t count, size_t stride, size_t reach) {
    double sum = 0, used = 0;
    for (size_t i = 0; i < count + reach; i++) {
        if (i < count && !isnan(from[i * stride])) {
            sum += from[i * stride];
            used++;
        }
        if (i > 2 * reach && !isnan(from[(i - 2 * reach - 1) * stride])) {
            sum -= from[(i - 2 * reach - 1) * stride];
            used--;
        }
        if (i >= reach) {
            to[(i - reach) * stride] = isnan(from[(i - reach) * stride]) ? NAN : sum / used;
        }
    }
}

static void smooth(const clv_grid *grid, size_t reach, double *scratch, double *smoothed) {
    for (size_t row = 0; row < grid->rows; row++) {
        smooth_line(grid->heights + row * grid->columns, scratch + row * grid->columns, grid->columns, 1,
                    reach);
    }
    for (size_t column = 0; column < grid->columns; column++) {
        smooth_line(scratch + column, smoothed + column, grid->rows, grid->columns, reach);
    }
}

/* No further than the noise calls for, since smoothing joins loose grains to the deposit and so lengthens it.
 */
static double smoothing_reach(const clv_cloud *cloud, double height) {
    double points_across = cloud->noise / (bearable_noise * height);
    return cloud->spacing * fmin(widest_smoothing, fmax(0, (points_across - 1) / 2));
}

/* Two standard deviations of the smoothed table, so that its noise and its warp do not join the heap. */
static double find_threshold(const clv_grid *smoothed, double tolerance, double *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < smoothed->columns * smoothed->rows; i++) {
        if (fabs(smoothed->heights[i]) <= tolerance) {
            scratch[count++] = fabs(smoothed->heights[i]);
        }
    }
    clv_sort_numbers(scratch, count);
    return fmin(tolerance, fmax(0.05 * tolerance, 2 * CLV_DEVIATIONS_PER_MEDIAN * scratch[count / 2]));
}

/* Smoothing only outlines the deposit; its heights stay as scanned. A bridged gap joins a patch but adds
 * nothing to its volume, or a few far strays could span a larger one than the heap. */
static bool outline_deposit(clv_terrain *terrain, clv_grid *smoothed, clv_error *error) {
    size_t cells = smoothed->columns * smoothed->rows;
    for (size_t i = 0; i < cells; i++) {
        double weight = isnan(terrain->seen.heights[i]) ? 1e-9 : 1;
        smoothed->heights[i] = smoothed->heights[i] > terrain->threshold ? weight * smoothed->heights[i] : 0;
    }
    if (!clv_largest_patch(smoothed, &terrain->outline, error) ||
        !clv_grid_allocate(&terrain->deposit, error)) {
        return false;
    }
    for (size_t i = 0; i < cells; i++) {
        terrain->deposit.heights[i] =
            terrain->outline.heights[i] > 0 ? fmax(0, terrain->surface.heights[i]) : 0;
    }
    return true;
}

bool clv_find_deposit(const clv_mesh *mesh, const clv_cloud *cloud, double tolerance, clv_terrain *terrain,
                      clv_error *error) {
    *terrain = (clv_terrain){0};
    clv_extent bounds = clv_extent_of(mesh->vertices, mesh->vertex_count);
    if (!clv_lay_cells(bounds, TERRAIN_CELLS, &terrain->surface, error)) {
        return false;
    }
    terrain->seen = terrain->deposit = terrain->surface;
    clv_grid smoothed = terrain->surface;
    clv_grid scratch = terrain->surface;
    bool ok = clv_draw_terrain(mesh, INFINITY, &terrain->surface, error) &&
              clv_draw_terrain(mesh, widest_seen_gap * cloud->spacing, &terrain->seen, error) &&
              clv_grid_allocate(&smoothed, error) && clv_grid_allocate(&scratch, error);
    if (ok) {
        smooth(&terrain->surface, (size_t)round(smoothing_reach(cloud, bounds.high.z) / smoothed.cell),
               scratch.heights, smoothed.heights);
        terrain->threshold = find_threshold(&smoothed, tolerance, scratch.heights);
        ok = outline_deposit(terrain, &smoothed, error);
    }
    clv_grid_free(&smoothed);
    clv_grid_free(&scratch);
    return ok;
}

void clv_terrain_free(clv_terrain *terrain) {
    clv_grid_free(&terrain->surface);
    clv_grid_free(&terrain->seen);
    clv_grid_free(&terrain->outline);
    clv_grid_free(&terrain->deposit);
}
