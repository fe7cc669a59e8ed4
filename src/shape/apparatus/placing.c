/* All three ways of placing try a site and keep it if the grain's bounding sphere is inside the region and
 * clear of all others. A spatial hash holds those, so a trial costs the same however many grains there are.
 */
#include "shape/apparatus/placing.h"

#include "shape/apparatus/sphere_grid.h"

enum {
    SCATTER_TRIES = 200,
    FILL_TRIES = 300,    /* in each cube of a mean grain's diameter that the filling rises through */
    TRIES_MAX = 20000000 /* for one grain, which bounds the time spent in a region that is nearly all edge */
};

/* Grains that just touch each other or the region's edge fit, however the sums are rounded. */
static const double ROUNDING = 1e-9;

typedef struct site {
    const clv_placing *placing;
    clv_vec3 low, high;
    double reach_mean, reach_max;
    clv_sphere_grid grid;
    clv_random random;
    size_t placed, tries;
    clv_error *error;
    bool ok;
} site;

static clv_sphere ball_of(const clv_grain *grain, const clv_shape *shapes) {
    return (clv_sphere){grain->position, clv_grain_reach(grain, shapes) * (1 - ROUNDING)};
}

/* The image that is nearest to the middle of the region's box is nearest to the box too. */
static bool is_near(const site *at, const clv_grain *grain) {
    clv_vec3 offset = clv_sub(grain->position, clv_scale(clv_add(at->low, at->high), 0.5));
    clv_vec3 image = clv_add(grain->position, clv_sub(clv_least_offset(offset, at->placing->period), offset));
    clv_vec3 nearest = clv_lesser(clv_greater(image, at->low), at->high);
    return clv_distance(nearest, image) <= clv_grain_reach(grain, at->placing->shapes);
}

static site open_site(const clv_placing *placing, clv_error *error) {
    site at = {.placing = placing, .grid.period = placing->period, .random = placing->random, .error = error};
    at.ok = clv_region_bounds(placing->region, &at.low, &at.high) ||
            clv_refuse(error, "grains cannot be placed in a region without an end");
    for (size_t i = 0; i < placing->count; i++) {
        double reach = clv_grain_reach(&placing->grains[i], placing->shapes);
        at.reach_mean += reach / (double)placing->count;
        at.reach_max = fmax(at.reach_max, reach);
    }
    double largest = at.reach_max;
    for (size_t i = 0; i < placing->present_count; i++) {
        largest = fmax(largest, clv_grain_reach(&placing->present[i], placing->shapes));
    }
    at.grid.cell = fmax(4 * at.reach_mean, largest / 8);
    for (size_t i = 0; at.ok && placing->count > 0 && i < placing->present_count; i++) {
        at.ok = !is_near(&at, &placing->present[i]) ||
                clv_sphere_grid_add(&at.grid, ball_of(&placing->present[i], placing->shapes), error);
    }
    return at;
}

static bool close_site(site *at, size_t *placed) {
    clv_sphere_grid_free(&at->grid);
    *placed = at->placed;
    return at->ok;
}

static bool has_work(const site *at) {
    return at->ok && at->placed < at->placing->count;
}

static double next_reach(const site *at) {
    return clv_grain_reach(&at->placing->grains[at->placed], at->placing->shapes);
}

/* Puts the next grain there if it fits. */
static void try_place(site *at, clv_vec3 position) {
    clv_grain *grain = &at->placing->grains[at->placed];
    grain->position = position;
    clv_sphere ball = ball_of(grain, at->placing->shapes);
    if (!clv_sphere_grid_overlaps(&at->grid, ball) &&
        clv_region_holds(at->placing->region, position, ball.radius)) {
        at->ok = clv_sphere_grid_add(&at->grid, ball, at->error);
        at->placed++;
        at->tries = 0;
    } else if (++at->tries > TRIES_MAX) {
        at->ok = clv_refuse(at->error,
                            "no room was found for a grain of %g m in a region %g m across, which is too "
                            "thin or too large for it",
                            grain->size, clv_distance(at->low, at->high));
    }
}

/* Sites along x or y, of which the last may lie outside. */
typedef struct row {
    double first;
    size_t count;
} row;

static row row_between(double low, double high, double reach, double pitch) {
    double gaps = fmin(floor(fmax(high - low - 2 * reach, 0) / pitch + ROUNDING), 1e15);
    return (row){(low + high - gaps * pitch) / 2, (size_t)gaps + 1};
}

static void lay_layer(site *at, clv_lattice lattice, size_t layer, double z) {
    bool close = lattice.kind == CLV_LATTICE_CLOSE;
    double reach = at->reach_max + lattice.jitter, pitch = lattice.spacing * (close ? sqrt(3) / 2 : 1);
    row xs = row_between(at->low.x, at->high.x, reach, lattice.spacing);
    row ys = row_between(at->low.y, at->high.y, reach, pitch);
    for (size_t j = 0; j < ys.count && has_work(at); j++) {
        double x = xs.first + (close && (j + layer) % 2 ? lattice.spacing / 2 : 0);
        double y = ys.first + pitch * ((double)j + (close && layer % 2 ? 1.0 / 3 : 0));
        for (size_t i = 0; i < xs.count && has_work(at); i++) {
            double off = lattice.jitter * cbrt(clv_random_between(&at->random, 0, 1));
            clv_vec3 point = {x + (double)i * lattice.spacing, y, z};
            try_place(at, clv_add_scaled(point, clv_random_direction(&at->random), off));
        }
    }
}

bool clv_place_on_lattice(const clv_placing *placing, clv_lattice lattice, size_t *placed, clv_error *error) {
    site at = open_site(placing, error);
    double reach = at.reach_max + lattice.jitter;
    if (lattice.spacing == 0) {
        lattice.spacing = 2 * reach;
    } else if (at.ok && !(lattice.spacing >= 2 * reach * (1 - ROUNDING))) {
        at.ok = clv_refuse(error, "at a spacing of %g m the grains could overlap; it must be %g m or more",
                           lattice.spacing, 2 * reach);
    }
    double rise = lattice.spacing * (lattice.kind == CLV_LATTICE_CLOSE ? sqrt(2.0 / 3) : 1);
    for (size_t layer = 0; has_work(&at) && (double)layer * rise < at.high.z - at.low.z; layer++) {
        lay_layer(&at, lattice, layer, at.low.z + reach + (double)layer * rise);
    }
    return close_site(&at, placed);
}

/* For the next grain, within the region's box. */
static clv_vec3 random_point(site *at) {
    double reach = next_reach(at);
    clv_vec3 point;
    point.x = clv_random_between(&at->random, at->low.x + reach, at->high.x - reach);
    point.y = clv_random_between(&at->random, at->low.y + reach, at->high.y - reach);
    point.z = clv_random_between(&at->random, at->low.z + reach, at->high.z - reach);
    return point;
}

/* Each try stands the grain on a level that rises a little with every try. */
bool clv_place_by_filling(const clv_placing *placing, size_t *placed, clv_error *error) {
    site at = open_site(placing, error);
    double area = (at.high.x - at.low.x) * (at.high.y - at.low.y);
    double rise = pow(2 * at.reach_mean, 3) / (FILL_TRIES * area);
    for (double level = 0;
         has_work(&at) && level + 2 * next_reach(&at) * (1 - ROUNDING) <= at.high.z - at.low.z;) {
        clv_vec3 point = random_point(&at);
        point.z = at.low.z + level + next_reach(&at);
        size_t before = at.placed;
        try_place(&at, point);
        level += at.placed == before ? rise : 0;
    }
    return close_site(&at, placed);
}

bool clv_place_by_scattering(const clv_placing *placing, size_t *placed, clv_error *error) {
    site at = open_site(placing, error);
    while (has_work(&at) && at.tries < SCATTER_TRIES) {
        try_place(&at, random_point(&at));
    }
    return close_site(&at, placed);
}
