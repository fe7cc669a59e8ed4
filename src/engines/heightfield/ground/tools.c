#include "engines/heightfield/ground/tools.h"

#include "engines/heightfield/ground/cells.h"

/* Over the diagonal of a cell, so that a blade at any angle leaves no hole, and has cells before it. */
static const double BLADE_THICKNESS = 1.5;

/* Settles which side has a centre that lies on a tool's outline, whatever the rounding. */
static const double NUDGE = 1e-6;

static int32_t index_near(double place, size_t count) {
    return (int32_t)fmin(fmax(floor(place), 0), (double)count - 1);
}

int32_t clv_cell_at(const clv_ground *ground, clv_vec3 place) {
    return index_near(place.y + NUDGE, ground->plan.rows) * (int32_t)ground->plan.columns +
           index_near(place.x + NUDGE, ground->plan.columns);
}

static bool strip_holds(const clv_strip *strip, clv_vec3 place) {
    clv_vec3 offset = clv_sub(place, strip->origin);
    double along = clv_dot(offset, strip->direction) + NUDGE;
    double across = clv_cross(strip->direction, offset).z + NUDGE;
    return along >= strip->near && along < strip->far && across >= -strip->width / 2 &&
           across < strip->width / 2;
}

/* Of the box that reaches so far from the centre: those in the strip, or without one in the disc. */
static clv_cell_list gather(clv_ground *ground, clv_vec3 centre, clv_vec3 reach, const clv_strip *strip) {
    clv_cell_list list = {.cells = ground->touched.cells};
    int32_t west = index_near(centre.x - reach.x, ground->plan.columns);
    int32_t east = index_near(centre.x + reach.x + NUDGE, ground->plan.columns);
    int32_t north = index_near(centre.y + reach.y + NUDGE, ground->plan.rows);
    int32_t middle = clv_cell_at(ground, centre);
    for (int32_t row = index_near(centre.y - reach.y, ground->plan.rows); row <= north; row++) {
        for (int32_t column = west; column <= east; column++) {
            int32_t cell = row * (int32_t)ground->plan.columns + column;
            clv_vec3 place = {column + 0.5, row + 0.5, 0};
            bool is_under = strip ? strip_holds(strip, place)
                                  : cell == middle || clv_distance(place, centre) < reach.x + NUDGE;
            if (is_under && !(ground->flags[cell] & CLV_CELL_GAP)) {
                list.cells[list.count++] = cell;
            }
        }
    }
    return list;
}

clv_cell_list clv_cells_of_disc(clv_ground *ground, clv_vec3 centre, double width) {
    return gather(ground, centre, (clv_vec3){width / 2, width / 2, 0}, NULL);
}

clv_cell_list clv_cells_of_strip(clv_ground *ground, const clv_strip *strip) {
    double length = strip->far - strip->near, x = fabs(strip->direction.x), y = fabs(strip->direction.y);
    clv_vec3 reach = {(x * length + y * strip->width) / 2, (y * length + x * strip->width) / 2, 0};
    return gather(ground, clv_add_scaled(strip->origin, strip->direction, strip->near + length / 2), reach,
                  strip);
}

void clv_spread(clv_ground *ground, clv_cell_list cells, int64_t amount) {
    for (size_t i = 0; i < cells.count && amount > 0; i++) {
        int64_t part = amount / (int64_t)(cells.count - i);
        clv_change_cell(ground, cells.cells[i], ground->rolling ? 0 : part, ground->rolling ? part : 0);
        amount -= part;
    }
    ground->spilled += (double)amount;
}

static int64_t loose_above(const clv_ground *ground, int32_t cell, int64_t level) {
    int64_t above =
        clv_ground_surface(ground, cell) - (level > ground->bed[cell] ? level : ground->bed[cell]);
    return above > 0 ? above : 0;
}

int64_t clv_loose_above(const clv_ground *ground, clv_cell_list cells, int64_t level) {
    int64_t total = 0;
    for (size_t i = 0; i < cells.count; i++) {
        total += loose_above(ground, cells.cells[i], level);
    }
    return total;
}

static int64_t level_that_fills(const clv_ground *ground, clv_cell_list cells, int64_t too_low,
                                int64_t room) {
    int64_t high = INT64_MAX / 2;
    while (high - too_low > 1) {
        int64_t level = too_low + (high - too_low) / 2;
        *(clv_loose_above(ground, cells, level) > room ? &too_low : &high) = level;
    }
    return high;
}

int64_t clv_cut(clv_ground *ground, clv_cell_list cells, int64_t level, int64_t room) {
    if (clv_loose_above(ground, cells, level) > room) {
        level = level_that_fills(ground, cells, level, room);
    }
    int64_t total = 0;
    for (size_t i = 0; i < cells.count; i++) {
        int32_t cell = cells.cells[i];
        int64_t amount = loose_above(ground, cell, level);
        int64_t rolling = ground->rolling ? ground->rolling[cell] : 0;
        rolling = rolling < amount ? rolling : amount;
        if (amount > 0) {
            clv_change_cell(ground, cell, rolling - amount, -rolling);
            total += amount;
        }
    }
    return total;
}

static void block_strip(clv_ground *ground, const clv_strip *strip, bool blocked) {
    clv_cell_list cells = clv_cells_of_strip(ground, strip);
    for (size_t i = 0; i < cells.count; i++) {
        clv_block_cell(ground, cells.cells[i], blocked);
    }
}

void clv_lift(clv_ground *ground, clv_strip *blade) {
    if (blade->width > 0) {
        block_strip(ground, blade, false);
        *blade = (clv_strip){0};
    }
}

/* A blade with no ground before it cuts nothing. */
void clv_push(clv_ground *ground, const clv_strip *strip, int64_t level, clv_strip *blade) {
    clv_strip ahead = *strip;
    ahead.near = strip->far;
    ahead.far = strip->far + BLADE_THICKNESS;
    clv_lift(ground, blade);
    if (clv_cells_of_strip(ground, &ahead).count > 0) {
        int64_t load = clv_cut(ground, clv_cells_of_strip(ground, strip), level, INT64_MAX);
        clv_spread(ground, clv_cells_of_strip(ground, &ahead), load);
    }
    *blade = *strip;
    blade->near = strip->far - BLADE_THICKNESS;
    block_strip(ground, blade, true);
}
