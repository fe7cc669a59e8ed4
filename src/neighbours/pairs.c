/* The balls are taken in size classes, largest first, each in a grid of its own cell size. A class is
 * searched against itself, and then probed by every larger ball. The grid gives candidates in single
 * precision; a last pass in double keeps the true pairs. */
#include "neighbours/pairs.h"

#include "base/machine.h"
#include "base/memory.h"
#include "neighbours/cell_grid.h"

enum { PAIRS_PER_BALL_MAX = 400 };

static const double class_ratio = 2.5;

static clv_pair *scan_runs(const clv_cell_grid *grid, const clv_probe *probe, const clv_run *runs,
                           size_t run_count, clv_pair *pairs) {
    for (size_t i = 0; i < run_count; i++) {
        for (uint32_t j = runs[i].first; j < runs[i].end; j++) {
            float x = grid->x[j] - probe->at[0];
            float y = grid->y[j] - probe->at[1];
            float z = grid->z[j] - probe->at[2];
            float reach = grid->radius[j] + probe->radius;
            *pairs = (clv_pair){probe->ball, grid->ball[j]};
            pairs += x * x + y * y + z * z < reach * reach;
        }
    }
    return pairs;
}

/* Makes room for all that one probe can find. */
static bool make_room(clv_pair_search *search, size_t ball_count, clv_error *error) {
    size_t needed = search->pair_count + search->grid->count + CLV_SCAN_WIDTH;
    if (search->pair_count > PAIRS_PER_BALL_MAX * ball_count) {
        return clv_fail(error, "the grains lie inside each other, with over %d neighbours each",
                        2 * PAIRS_PER_BALL_MAX);
    }
    return needed <= search->pair_capacity ||
           CLV_RESERVE(search->pairs, search->pair_capacity, needed, error);
}

static void scan(clv_pair_search *search, const clv_probe *probe, const clv_run *runs, size_t run_count) {
    clv_pair *end =
        search->grid->scan(search->grid, probe, runs, run_count, search->pairs + search->pair_count);
    search->pair_count = (size_t)(end - search->pairs);
}

/* Half of the 27 cells round a ball lie after it in the sorted order, in five runs. */
static bool search_class(clv_pair_search *search, size_t ball_count, clv_error *error) {
    const clv_cell_grid *grid = search->grid;
    size_t row = clv_cell_index(grid, 0, 1, 0);
    size_t layer = clv_cell_index(grid, 0, 0, 1);
    for (uint32_t i = 0; i < grid->count; i++) {
        if (!make_room(search, ball_count, error)) {
            return false;
        }
        const clv_probe probe = {{grid->x[i], grid->y[i], grid->z[i]}, grid->radius[i], grid->ball[i]};
        const uint32_t *west =
            grid->starts + clv_cell_index(grid, (int)probe.at[0] - 1, (int)probe.at[1], (int)probe.at[2]);
        const clv_run runs[] = {{i + 1, west[3]},
                                {west[row], west[row + 3]},
                                {west[layer - row], west[layer - row + 3]},
                                {west[layer], west[layer + 3]},
                                {west[layer + row], west[layer + row + 3]}};
        scan(search, &probe, runs, CLV_COUNT_OF(runs));
    }
    return true;
}

static void probe_class(clv_pair_search *search, const clv_probe *probe) {
    const clv_cell_grid *grid = search->grid;
    double reach = probe->radius + 0.5;
    int low[3];
    int high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (int)fmax(probe->at[k] - reach, 1);
        high[k] = (int)fmin(probe->at[k] + reach, grid->cells[k] - 2);
    }
    for (int z = low[2]; z <= high[2]; z++) {
        for (int y = low[1]; y <= high[1]; y++) {
            const uint32_t *row = grid->starts + clv_cell_index(grid, 0, y, z);
            const clv_run run = {row[low[0]], row[high[0] + 1]};
            scan(search, probe, &run, 1);
        }
    }
}

static bool probe_with_larger(clv_pair_search *search, const clv_ball *balls, size_t count, double radius_max,
                              clv_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (balls[i].radius > radius_max) {
            if (!make_room(search, count, error)) {
                return false;
            }
            const clv_probe probe = clv_cell_grid_probe(search->grid, balls, i);
            probe_class(search, &probe);
        }
    }
    return true;
}

/* 0 when there is none. */
static double largest_radius_up_to(const clv_ball *balls, size_t count, double limit) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (balls[i].radius > largest && balls[i].radius <= limit) {
            largest = balls[i].radius;
        }
    }
    return largest;
}

static void keep_true_pairs(clv_pair_search *search, const clv_ball *balls, size_t own_count) {
    if (search->rough) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < search->pair_count; i++) {
        clv_pair pair = search->pairs[i];
        clv_vec3 apart = clv_sub(balls[pair.a].centre, balls[pair.b].centre);
        double reach = balls[pair.a].radius + balls[pair.b].radius;
        uint32_t lower = pair.a < pair.b ? pair.a : pair.b;
        search->pairs[kept] = pair;
        kept += (size_t)(clv_dot(apart, apart) < reach * reach) & (size_t)(lower < own_count);
    }
    search->pair_count = kept;
}

static bool create_grid(clv_pair_search *search, clv_error *error) {
    search->grid = clv_allocate(1, sizeof *search->grid, error);
    if (!search->grid) {
        return false;
    }
    search->grid->scan = scan_runs;
#ifdef CLV_HAVE_AVX2
    if (clv_use_avx2()) {
        search->grid->scan = clv_scan_runs_avx2;
    }
#endif
    return true;
}

/* Adds candidates among the balls, or if there are `others`, between those and the balls. A radius of 0
 * leaves a ball out. */
static bool search_classes(clv_pair_search *search, const clv_ball *balls, const clv_ball *others,
                           size_t count, clv_error *error) {
    if (!search->grid && !create_grid(search, error)) {
        return false;
    }
    double radius_max = largest_radius_up_to(balls, count, INFINITY);
    while (radius_max > 0) {
        double radius_above = radius_max / class_ratio;
        if (!clv_cell_grid_fill(search->grid, balls, count, radius_above, radius_max, error) ||
            (!others && !search_class(search, count, error)) ||
            !probe_with_larger(search, others ? others : balls, count, others ? 0 : radius_max, error)) {
            return false;
        }
        radius_max = largest_radius_up_to(balls, count, radius_above);
    }
    return true;
}

bool clv_find_pairs(clv_pair_search *search, const clv_ball *balls, size_t count, size_t own_count,
                    clv_error *error) {
    search->pair_count = 0;
    if (!search_classes(search, balls, NULL, count, error)) {
        return false;
    }
    keep_true_pairs(search, balls, own_count);
    return true;
}

/* Leaves out the balls that cannot reach the box round the others, such as a heap above a rough floor. */
static void keep_near(clv_ball *balls, const clv_ball *others, size_t count) {
    clv_vec3 low = {INFINITY, INFINITY, INFINITY};
    clv_vec3 high = clv_scale(low, -1);
    for (size_t i = 0; i < count; i++) {
        if (others[i].radius > 0) {
            low = clv_lesser(low, others[i].centre);
            high = clv_greater(high, others[i].centre);
        }
    }
    double reach = largest_radius_up_to(others, count, INFINITY);
    for (size_t i = 0; i < count; i++) {
        clv_vec3 nearest = clv_lesser(clv_greater(balls[i].centre, low), high);
        if (clv_distance(nearest, balls[i].centre) > balls[i].radius + reach) {
            balls[i].radius = 0;
        }
    }
}

bool clv_find_free_pairs(clv_pair_search *search, const clv_ball *balls, const bool *fixed, size_t count,
                         size_t own_count, clv_error *error) {
    search->pair_count = 0;
    if (!CLV_RESERVE(search->parted, search->parted_capacity, 2 * count + 1, error)) {
        return false;
    }
    clv_ball *free_balls = search->parted;
    clv_ball *fixed_balls = free_balls + count;
    for (size_t i = 0; i < count; i++) {
        free_balls[i] = fixed_balls[i] = balls[i];
        (fixed[i] ? free_balls : fixed_balls)[i].radius = 0;
    }
    if (!search_classes(search, free_balls, NULL, count, error)) {
        return false;
    }
    keep_near(free_balls, fixed_balls, count);
    if (!search_classes(search, fixed_balls, free_balls, count, error)) {
        return false;
    }
    keep_true_pairs(search, balls, own_count);
    return true;
}

void clv_pair_search_free(clv_pair_search *search) {
    if (search->grid) {
        clv_cell_grid_free(search->grid);
    }
    free(search->grid);
    free(search->parted);
    free(search->pairs);
    *search = (clv_pair_search){0};
}
