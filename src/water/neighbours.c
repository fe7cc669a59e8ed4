/* The SPH neighbour search, which starts afresh in every step of the water. The particles are searched
 * together with ghosts: their periodic images, and the grains near them. Each pair found is then entered
 * in the list of each particle that it concerns, so that every particle can gather its own sums without a
 * lock. */
#include "water/neighbours.h"

#include <string.h>

#include "base/extent.h"
#include "base/memory.h"
#include "water/boundary.h"

static bool add_ball(clv_water *water, clv_vec3 centre, size_t source, clv_error *error) {
    water_scratch *scratch = &water->scratch;
    size_t at = scratch->ball_count++;
    if ((at >= scratch->ball_capacity || at >= scratch->ghost_capacity || at >= scratch->source_capacity) &&
        (!CLV_RESERVE(scratch->balls, scratch->ball_capacity, at + 1, error) ||
         !CLV_RESERVE(scratch->ghosts, scratch->ghost_capacity, at + 1, error) ||
         !CLV_RESERVE(scratch->sources, scratch->source_capacity, at + 1, error))) {
        return false;
    }
    scratch->balls[at] = (clv_ball){centre, water->reach / 2};
    scratch->ghosts[at] = at >= water->count;
    scratch->sources[at] = (uint32_t)source;
    return true;
}

typedef struct shifts {
    int first, last;
} shifts;

/* The whole periods that bring a coordinate between two others. */
static shifts shifts_into(double at, double low, double high, double period) {
    if (period > 0) {
        return (shifts){(int)ceil((low - at) / period), (int)floor((high - at) / period)};
    }
    return (shifts){0, at >= low && at <= high ? 0 : -1};
}

/* A period may be shorter than the reach, so that a particle meets several images of another, and its own. */
static bool add_images(clv_water *water, const clv_extent *box, clv_vec3 centre, size_t source,
                       clv_error *error) {
    if (!(centre.z >= box->low.z && centre.z <= box->high.z)) {
        return true;
    }
    clv_vec3 period = water->world->periodic_cell.length;
    shifts along_x = shifts_into(centre.x, box->low.x, box->high.x, period.x);
    shifts along_y = shifts_into(centre.y, box->low.y, box->high.y, period.y);
    for (int i = along_x.first; i <= along_x.last; i++) {
        for (int j = along_y.first; j <= along_y.last; j++) {
            bool is_listed = source < water->count && i == 0 && j == 0;
            clv_vec3 image = {centre.x + i * period.x, centre.y + j * period.y, centre.z};
            if (!is_listed && !add_ball(water, image, source, error)) {
                return false;
            }
        }
    }
    return true;
}

static clv_vec3 grain_ahead(const clv_water_grain *grain, double ahead) {
    return clv_add_scaled(grain->position, grain->velocity, ahead);
}

static bool list_balls(clv_water *water, const clv_water_surroundings *around, double ahead,
                       clv_error *error) {
    const clv_vec3 reach = {water->reach, water->reach, water->reach};
    clv_extent box = CLV_NO_EXTENT;
    bool ok = true;
    water->scratch.ball_count = 0;
    for (size_t i = 0; ok && i < water->count; i++) {
        clv_vec3 centre = clv_add_scaled(water->particles[i].position, water->particles[i].velocity, ahead);
        box = (clv_extent){clv_lesser(box.low, clv_sub(centre, reach)),
                           clv_greater(box.high, clv_add(centre, reach))};
        ok = add_ball(water, centre, i, error);
    }
    for (size_t i = 0; ok && i < water->count; i++) {
        ok = add_images(water, &box, water->scratch.balls[i].centre, i, error);
    }
    for (size_t i = 0; ok && i < around->grain_count; i++) {
        ok = add_images(water, &box, grain_ahead(&around->grains[i], ahead), water->count + i, error);
    }
    return ok;
}

static bool start_counting(uint32_t **starts, size_t *capacity, size_t count, clv_error *error) {
    if (!CLV_RESERVE(*starts, *capacity, count + 2, error)) {
        return false;
    }
    memset(*starts, 0, (count + 2) * sizeof **starts);
    return true;
}

/* A counting sort. Item i is counted at i + 2, and filled through i + 1, which leaves its start at i. */
static size_t accumulate(uint32_t *starts, size_t count) {
    for (size_t i = 2; i < count + 2; i++) {
        starts[i] += starts[i - 1];
    }
    return starts[count + 1];
}

/* Counts the neighbour, or places it with the number of the other's ball. */
static inline void enter(water_scratch *scratch, size_t count, uint32_t own, uint32_t ball, bool counting) {
    if (own >= count) {
        return;
    }
    water_neighbour_list *neighbours =
        scratch->sources[ball] < count ? &scratch->to_water : &scratch->to_grains;
    if (counting) {
        neighbours->starts[own + 2]++;
    } else {
        neighbours->items[neighbours->starts[own + 1]++].other = ball;
    }
}

static inline void enter_pairs(water_scratch *scratch, size_t count, bool counting) {
    for (uint32_t i = 0; i < count; i++) {
        enter(scratch, count, i, i, counting);
    }
    for (size_t i = 0; i < scratch->search.pair_count; i++) {
        clv_pair pair = scratch->search.pairs[i];
        enter(scratch, count, pair.a, pair.b, counting);
        enter(scratch, count, pair.b, pair.a, counting);
    }
}

static bool sort_by_particle(water_scratch *scratch, size_t count, clv_error *error) {
    water_neighbour_list *to_water = &scratch->to_water, *to_grains = &scratch->to_grains;
    if (scratch->search.pair_count > UINT32_MAX / 4) {
        return clv_fail(error, "there is too much water: raise water.spacing");
    }
    if (!start_counting(&to_water->starts, &to_water->start_capacity, count, error) ||
        !start_counting(&to_grains->starts, &to_grains->start_capacity, count, error)) {
        return false;
    }
    enter_pairs(scratch, count, true);
    if (!CLV_RESERVE(to_water->items, to_water->capacity, accumulate(to_water->starts, count) + 1, error) ||
        !CLV_RESERVE(to_grains->items, to_grains->capacity, accumulate(to_grains->starts, count) + 1,
                     error)) {
        return false;
    }
    enter_pairs(scratch, count, false);
    return true;
}

static bool sort_by_grain(water_scratch *scratch, size_t count, size_t grain_count, clv_error *error) {
    const water_neighbour *neighbours = scratch->to_grains.items;
    uint32_t total = scratch->to_grains.starts[count];
    if (!start_counting(&scratch->grain_starts, &scratch->grain_start_capacity, grain_count, error) ||
        !CLV_RESERVE(scratch->grain_neighbours, scratch->grain_neighbour_capacity, total, error)) {
        return false;
    }
    for (uint32_t i = 0; i < total; i++) {
        scratch->grain_starts[scratch->sources[neighbours[i].other] - count + 2]++;
    }
    accumulate(scratch->grain_starts, grain_count);
    for (uint32_t i = 0; i < total; i++) {
        scratch
            ->grain_neighbours[scratch->grain_starts[scratch->sources[neighbours[i].other] - count + 1]++] =
            i;
    }
    return true;
}

static bool clear_walls(const clv_water *water, const clv_water_surroundings *around, size_t source,
                        double ahead, clv_triangle_list *near, clv_error *error) {
    const clv_water_grain *grain = source < water->count ? NULL : &around->grains[source - water->count];
    clv_vec3 point = grain ? grain_ahead(grain, ahead) : water->scratch.balls[source].centre;
    clv_vec3 velocity = grain ? grain->velocity : water->particles[source].velocity;
    water_clearance *clearance = &water->scratch.clearances[source];
    if (!clv_water_find_walls(water, around, point, ahead, near, clearance, error)) {
        return false;
    }
    for (water_contact *wall = clearance->contacts; wall < clearance->contacts + clearance->count; wall++) {
        wall->opening = clv_dot(wall->normal, clv_sub(velocity, wall->velocity));
    }
    return true;
}

typedef struct wall_search {
    const clv_water *water;
    const clv_water_surroundings *around;
    double ahead;
    _Atomic bool failed;
} wall_search;

static void search_walls(void *context, size_t first, size_t end, int thread) {
    wall_search *search = context;
    const clv_water *water = search->water;
    (void)thread;
    clv_triangle_list near = {0};
    clv_error lack;
    for (size_t i = first; i < end; i++) {
        if ((i < water->count || water_is_wetted(&water->scratch, i - water->count)) &&
            !clear_walls(water, search->around, i, search->ahead, &near, &lack)) {
            search->failed = true;
        }
    }
    free(near.items);
}

static bool find_walls(clv_water *water, const clv_water_surroundings *around, double ahead,
                       clv_error *error) {
    water_scratch *scratch = &water->scratch;
    size_t total = water->count + around->grain_count;
    if (!CLV_RESERVE(scratch->clearances, scratch->clearance_capacity, total, error)) {
        return false;
    }
    wall_search search = {water, around, ahead, false};
    water_for(water, total, search_walls, &search);
    return !search.failed || clv_out_of_memory(error);
}

bool clv_water_find_neighbours(clv_water *water, const clv_water_surroundings *around, double ahead,
                               clv_error *error) {
    water_scratch *scratch = &water->scratch;
    size_t count = water->count;
    if (!list_balls(water, around, ahead, error) ||
        !clv_find_free_pairs(&scratch->search, scratch->balls, scratch->ghosts, scratch->ball_count, count,
                             error) ||
        !sort_by_particle(scratch, count, error) ||
        !sort_by_grain(scratch, count, around->grain_count, error) ||
        !find_walls(water, around, ahead, error)) {
        return false;
    }
    clv_water_kernel_weights(water);
    return true;
}

void clv_water_free_scratch(water_scratch *scratch) {
    free(scratch->balls);
    free(scratch->ghosts);
    free(scratch->sources);
    clv_pair_search_free(&scratch->search);
    free(scratch->to_water.items);
    free(scratch->to_water.starts);
    free(scratch->to_grains.items);
    free(scratch->to_grains.starts);
    free(scratch->grain_neighbours);
    free(scratch->grain_starts);
    free(scratch->sites);
    free(scratch->wetted);
    free(scratch->clearances);
}
