#include "neighbours/cell_grid.h"

#include <string.h>

#include "base/memory.h"

enum { CELLS_PER_BALL = 24, CELLS_AT_LEAST = 512, CELLS_ALONG_MAX = 1024 };

/* In cells: several times the rounding of a float below CELLS_ALONG_MAX. */
static const double rounding_margin = 5e-4;

static bool in_class(const clv_ball *ball, double radius_above, double radius_max) {
    return ball->radius > radius_above && ball->radius <= radius_max;
}

static void choose_cells(clv_cell_grid *grid, const double *high) {
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = fmin(floor((high[k] - grid->corner[k]) * grid->cells_per_metre) + 1, CELLS_ALONG_MAX);
    }
    double budget = CELLS_AT_LEAST + CELLS_PER_BALL * (double)grid->count;
    while (along[0] * along[1] * along[2] > budget) {
        int longest = along[1] > along[0] ? 1 : 0;
        longest = along[2] > along[longest] ? 2 : longest;
        along[longest] = floor(0.8 * along[longest]);
    }
    for (int k = 0; k < 3; k++) {
        grid->cells[k] = (int)along[k] + 2;
    }
}

static void frame(clv_cell_grid *grid, const clv_ball *balls, size_t count, double radius_above,
                  double radius_max) {
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    size_t members = 0;
    for (size_t i = 0; i < count; i++) {
        if (in_class(&balls[i], radius_above, radius_max)) {
            const double at[3] = {balls[i].centre.x, balls[i].centre.y, balls[i].centre.z};
            for (int k = 0; k < 3; k++) {
                low[k] = at[k] < low[k] ? at[k] : low[k];
                high[k] = at[k] > high[k] ? at[k] : high[k];
            }
            members++;
        }
    }
    grid->count = members;
    grid->cells_per_metre = (0.5 - 2 * rounding_margin) / radius_max;
    memcpy(grid->corner, low, sizeof low);
    choose_cells(grid, high);
    /* Whole folds change nothing, and measuring from a corner far away would cost the other balls digits. */
    for (int k = 0; k < 3; k++) {
        double period = 2 * (grid->cells[k] - 2) / grid->cells_per_metre;
        if (high[k] - low[k] > period) {
            grid->corner[k] = 0;
        }
    }
}

static inline float fold(double place, int cells) {
    double width = cells - 2 - rounding_margin;
    if (place < 0 || place > width) {
        place = isfinite(place) ? fabs(remainder(place, 2 * width)) : 0;
    }
    return (float)(place + 1);
}

static inline __attribute__((always_inline)) clv_probe probe_of(const clv_cell_grid *grid,
                                                                const clv_ball *balls, size_t index) {
    const clv_ball *ball = &balls[index];
    double scale = grid->cells_per_metre;
    return (clv_probe){
        .at = {fold((ball->centre.x - grid->corner[0]) * scale, grid->cells[0]),
               fold((ball->centre.y - grid->corner[1]) * scale, grid->cells[1]),
               fold((ball->centre.z - grid->corner[2]) * scale, grid->cells[2])},
        .radius = (float)(ball->radius * scale + rounding_margin),
        .ball = (uint32_t)index,
    };
}

clv_probe clv_cell_grid_probe(const clv_cell_grid *grid, const clv_ball *balls, size_t index) {
    return probe_of(grid, balls, index);
}

static bool reserve_balls(clv_cell_grid *grid, clv_error *error) {
    if (grid->count + CLV_SCAN_WIDTH <= grid->capacity) {
        return true;
    }
    size_t capacity = grid->count + grid->count / 4 + CLV_SCAN_WIDTH;
    free(grid->unsorted);
    free(grid->x);
    free(grid->ball);
    grid->capacity = 0;
    grid->unsorted = clv_allocate(capacity, sizeof *grid->unsorted, error);
    grid->x = clv_allocate(4 * capacity, sizeof *grid->x, error);
    grid->ball = clv_allocate(capacity, sizeof *grid->ball, error);
    if (!grid->unsorted || !grid->x || !grid->ball) {
        return false;
    }
    grid->y = grid->x + capacity;
    grid->z = grid->y + capacity;
    grid->radius = grid->z + capacity;
    grid->capacity = capacity;
    return true;
}

static size_t cell_of(const clv_cell_grid *grid, const clv_probe *probe) {
    return clv_cell_index(grid, (int)probe->at[0], (int)probe->at[1], (int)probe->at[2]);
}

/* A counting sort: `starts` holds first each cell's count, then its end, and at last its start. */
static void sort_by_cell(clv_cell_grid *grid, size_t cell_count) {
    uint32_t *starts = grid->starts;
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t i = 0; i < grid->count; i++) {
        starts[cell_of(grid, &grid->unsorted[i])]++;
    }
    uint32_t total = 0;
    for (size_t cell = 0; cell <= cell_count; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    for (size_t i = grid->count; i-- > 0;) {
        const clv_probe *probe = &grid->unsorted[i];
        uint32_t place = --starts[cell_of(grid, probe)];
        grid->x[place] = probe->at[0];
        grid->y[place] = probe->at[1];
        grid->z[place] = probe->at[2];
        grid->radius[place] = probe->radius;
        grid->ball[place] = probe->ball;
    }
}

bool clv_cell_grid_fill(clv_cell_grid *grid, const clv_ball *balls, size_t count, double radius_above,
                        double radius_max, clv_error *error) {
    frame(grid, balls, count, radius_above, radius_max);
    size_t cell_count = clv_cell_index(grid, 0, 0, grid->cells[2]);
    if (!reserve_balls(grid, error) ||
        !CLV_RESERVE(grid->starts, grid->start_capacity, cell_count + 1, error)) {
        return false;
    }
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        if (in_class(&balls[i], radius_above, radius_max)) {
            grid->unsorted[filled++] = probe_of(grid, balls, i);
        }
    }
    sort_by_cell(grid, cell_count);
    return true;
}

void clv_cell_grid_free(clv_cell_grid *grid) {
    free(grid->starts);
    free(grid->unsorted);
    free(grid->x);
    free(grid->ball);
    *grid = (clv_cell_grid){0};
}
