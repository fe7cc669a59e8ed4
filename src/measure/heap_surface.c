#include "measure/heap_steps.h"

typedef struct range {
    size_t first, end;
} range;

/* The cells whose centres lie between two distances from the grid's edge. */
static range cells_between(double low, double high, double cell, size_t count) {
    double first = ceil(low / cell - 0.5);
    double end = floor(high / cell - 0.5) + 1;
    if (end <= 0 || first >= (double)count) {
        return (range){0};
    }
    return (range){first > 0 ? (size_t)first : 0, end < (double)count ? (size_t)end : count};
}

static range columns_between(const clv_grid *grid, double west, double east) {
    return cells_between(west - grid->west, east - grid->west, grid->cell, grid->columns);
}

static range rows_between(const clv_grid *grid, double south, double north) {
    return cells_between(south - grid->south, north - grid->south, grid->cell, grid->rows);
}

static void raise_cell(clv_grid *grid, size_t column, size_t row, double z) {
    double *height = &grid->heights[row * grid->columns + column];
    if (z > *height) {
        *height = z;
    }
}

static void draw_sphere(clv_grid *grid, clv_vec3 centre, double radius) {
    range columns = columns_between(grid, centre.x - radius, centre.x + radius);
    range rows = rows_between(grid, centre.y - radius, centre.y + radius);
    for (size_t row = rows.first; row < rows.end; row++) {
        double dy = clv_grid_y(grid, row) - centre.y;
        for (size_t column = columns.first; column < columns.end; column++) {
            double dx = clv_grid_x(grid, column) - centre.x;
            double rise_squared = radius * radius - dx * dx - dy * dy;
            if (rise_squared >= 0) {
                raise_cell(grid, column, row, centre.z + sqrt(rise_squared));
            }
        }
    }
}

/* Twice the signed area of p, a, b in plan. Swapping a and b negates it exactly, so no cell can slip between
 * two triangles that share an edge. */
static double plan_area(clv_vec3 p, clv_vec3 a, clv_vec3 b) {
    return (a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x);
}

void clv_draw_triangle(clv_grid *grid, clv_vec3 a, clv_vec3 b, clv_vec3 c) {
    bool faces_up = plan_area(a, b, c) > 0;
    if (!faces_up) {
        return;
    }
    range columns = columns_between(grid, fmin(a.x, fmin(b.x, c.x)), fmax(a.x, fmax(b.x, c.x)));
    range rows = rows_between(grid, fmin(a.y, fmin(b.y, c.y)), fmax(a.y, fmax(b.y, c.y)));
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            clv_vec3 p = {clv_grid_x(grid, column), clv_grid_y(grid, row), 0};
            clv_vec3 weights = {plan_area(p, b, c), plan_area(p, c, a), plan_area(p, a, b)};
            double total = weights.x + weights.y + weights.z;
            if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && total > 0) {
                raise_cell(grid, column, row, clv_dot(weights, (clv_vec3){a.z, b.z, c.z}) / total);
            }
        }
    }
}

static void draw_mesh(clv_grid *grid, const clv_grain *grain, const clv_mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        clv_draw_triangle(grid, clv_grain_point(grain, mesh->vertices[corners[0]]),
                          clv_grain_point(grain, mesh->vertices[corners[1]]),
                          clv_grain_point(grain, mesh->vertices[corners[2]]));
    }
}

static void draw_grain(clv_grid *grid, const clv_grain *grain, const clv_shape *shape) {
    for (size_t i = 0; i < shape->sphere_count; i++) {
        const clv_sphere *sphere = &shape->spheres[i];
        draw_sphere(grid, clv_grain_point(grain, sphere->centre), sphere->radius * grain->size);
    }
    for (size_t i = 0; i < shape->mesh_count; i++) {
        draw_mesh(grid, grain, &shape->meshes[i]);
    }
}

void clv_draw_grain_tops(const clv_snapshot *snapshot, clv_grid *grid) {
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        const clv_grain grain = clv_grain_at(snapshot, i);
        if (!grain.fixed) {
            draw_grain(grid, &grain, &snapshot->shapes[grain.shape]);
        }
    }
}
