/* A hash table of cubic cells, with an entry for each ball in each cell that its box covers. Along a
 * periodic axis the cells are stretched to fit the period, and their numbers wrap round. */
#include "shape/apparatus/sphere_grid.h"

#include "base/memory.h"
#include "shape/grain.h"

typedef struct clv_sphere_grid_entry {
    clv_sphere ball;
    uint32_t hash, previous;
} entry;

typedef struct cell_range {
    int64_t low[3], sides[3];
    int64_t in_period[3]; /* or 0 */
    int64_t count;
} cell_range;

static int64_t cell_of(double cell, double coordinate) {
    return (int64_t)fmax(-1e15, fmin(floor(coordinate / cell), 1e15));
}

static cell_range cells_under(const clv_sphere_grid *grid, clv_sphere ball) {
    const double centre[] = {ball.centre.x, ball.centre.y, ball.centre.z};
    const double period[] = {grid->period.x, grid->period.y, grid->period.z};
    cell_range range = {.count = 1};
    for (int axis = 0; axis < 3; axis++) {
        double cell = grid->cell;
        if (period[axis] > 0) {
            range.in_period[axis] = cell_of(cell, period[axis]) + 1;
            cell = period[axis] / (double)range.in_period[axis];
        }
        range.low[axis] = cell_of(cell, centre[axis] - ball.radius);
        range.sides[axis] = cell_of(cell, centre[axis] + ball.radius) - range.low[axis] + 1;
        range.count *= range.sides[axis];
    }
    return range;
}

static uint32_t hash_of_cell(const cell_range *range, int64_t index) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t cell = range->low[axis] + index % range->sides[axis], wrap = range->in_period[axis];
        hash = (hash + (uint64_t)(wrap > 0 ? (cell % wrap + wrap) % wrap : cell)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
        index /= range->sides[axis];
    }
    return (uint32_t)hash;
}

static void link_entry(clv_sphere_grid *grid, size_t index) {
    uint32_t *bucket = &grid->buckets[grid->entries[index].hash & (grid->bucket_count - 1)];
    grid->entries[index].previous = *bucket;
    *bucket = (uint32_t)index + 1;
}

static bool make_room(clv_sphere_grid *grid, size_t needed, clv_error *error) {
    if (needed >= UINT32_MAX) {
        return clv_out_of_memory(error);
    }
    if (needed > grid->bucket_count) {
        size_t count = 1024;
        while (count < needed) {
            count *= 2;
        }
        uint32_t *buckets = clv_allocate(count, sizeof *buckets, error);
        if (!buckets) {
            return false;
        }
        free(grid->buckets);
        grid->buckets = buckets;
        grid->bucket_count = count;
        for (size_t i = 0; i < grid->entry_count; i++) {
            link_entry(grid, i);
        }
    }
    return CLV_RESERVE(grid->entries, grid->entry_capacity, needed, error);
}

bool clv_sphere_grid_add(clv_sphere_grid *grid, clv_sphere ball, clv_error *error) {
    cell_range range = cells_under(grid, ball);
    if (!make_room(grid, grid->entry_count + (size_t)range.count, error)) {
        return false;
    }
    for (int64_t i = 0; i < range.count; i++) {
        grid->entries[grid->entry_count] = (entry){ball, hash_of_cell(&range, i), 0};
        link_entry(grid, grid->entry_count++);
    }
    return true;
}

static bool touches(const clv_sphere_grid *grid, clv_sphere ball, bool image_only) {
    cell_range range = cells_under(grid, ball);
    for (int64_t i = 0; grid->entry_count > 0 && i < range.count; i++) {
        uint32_t at = grid->buckets[hash_of_cell(&range, i) & (grid->bucket_count - 1)];
        for (; at > 0; at = grid->entries[at - 1].previous) {
            const clv_sphere *other = &grid->entries[at - 1].ball;
            clv_vec3 gap = clv_sub(other->centre, ball.centre);
            clv_vec3 least = clv_least_offset(gap, grid->period);
            double reach = other->radius + ball.radius;
            if (clv_dot(least, least) <= reach * reach &&
                (!image_only || clv_length(gap) > clv_length(least))) {
                return true;
            }
        }
    }
    return false;
}

bool clv_sphere_grid_overlaps(const clv_sphere_grid *grid, clv_sphere ball) {
    return touches(grid, ball, false);
}

bool clv_sphere_grid_overlaps_image(const clv_sphere_grid *grid, clv_sphere ball) {
    return touches(grid, ball, true);
}

void clv_sphere_grid_free(clv_sphere_grid *grid) {
    free(grid->entries);
    free(grid->buckets);
    *grid = (clv_sphere_grid){0};
}
