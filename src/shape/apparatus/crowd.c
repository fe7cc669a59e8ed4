/* A hash table of cubic cells, with an entry for each ball in each cell that its box covers. Along a
 * periodic axis the cells are stretched to fit the period, and their numbers wrap round. */
#include "shape/apparatus/crowd.h"

#include "base/memory.h"
#include "shape/grain.h"

typedef struct clv_crowd_entry {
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

static cell_range cells_under(const clv_crowd *crowd, clv_sphere ball) {
    const double centre[] = {ball.centre.x, ball.centre.y, ball.centre.z};
    const double period[] = {crowd->period.x, crowd->period.y, crowd->period.z};
    cell_range range = {.count = 1};
    for (int axis = 0; axis < 3; axis++) {
        double cell = crowd->cell;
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

static void link_entry(clv_crowd *crowd, size_t index) {
    uint32_t *bucket = &crowd->buckets[crowd->entries[index].hash & (crowd->bucket_count - 1)];
    crowd->entries[index].previous = *bucket;
    *bucket = (uint32_t)index + 1;
}

static bool make_room(clv_crowd *crowd, size_t needed, clv_error *error) {
    if (needed >= UINT32_MAX) {
        return clv_out_of_memory(error);
    }
    if (needed > crowd->bucket_count) {
        size_t count = 1024;
        while (count < needed) {
            count *= 2;
        }
        uint32_t *buckets = clv_allocate(count, sizeof *buckets, error);
        if (!buckets) {
            return false;
        }
        free(crowd->buckets);
        crowd->buckets = buckets;
        crowd->bucket_count = count;
        for (size_t i = 0; i < crowd->entry_count; i++) {
            link_entry(crowd, i);
        }
    }
    return CLV_RESERVE(crowd->entries, crowd->entry_capacity, needed, error);
}

bool clv_crowd_add(clv_crowd *crowd, clv_sphere ball, clv_error *error) {
    cell_range range = cells_under(crowd, ball);
    if (!make_room(crowd, crowd->entry_count + (size_t)range.count, error)) {
        return false;
    }
    for (int64_t i = 0; i < range.count; i++) {
        crowd->entries[crowd->entry_count] = (entry){ball, hash_of_cell(&range, i), 0};
        link_entry(crowd, crowd->entry_count++);
    }
    return true;
}

static bool touches(const clv_crowd *crowd, clv_sphere ball, bool image_only) {
    cell_range range = cells_under(crowd, ball);
    for (int64_t i = 0; crowd->entry_count > 0 && i < range.count; i++) {
        uint32_t at = crowd->buckets[hash_of_cell(&range, i) & (crowd->bucket_count - 1)];
        for (; at > 0; at = crowd->entries[at - 1].previous) {
            const clv_sphere *other = &crowd->entries[at - 1].ball;
            clv_vec3 gap = clv_sub(other->centre, ball.centre);
            clv_vec3 least = clv_least_offset(gap, crowd->period);
            double reach = other->radius + ball.radius;
            if (clv_dot(least, least) <= reach * reach &&
                (!image_only || clv_length(gap) > clv_length(least))) {
                return true;
            }
        }
    }
    return false;
}

bool clv_crowd_touches(const clv_crowd *crowd, clv_sphere ball) {
    return touches(crowd, ball, false);
}

bool clv_crowd_touches_image(const clv_crowd *crowd, clv_sphere ball) {
    return touches(crowd, ball, true);
}

void clv_crowd_free(clv_crowd *crowd) {
    free(crowd->entries);
    free(crowd->buckets);
    *crowd = (clv_crowd){0};
}
