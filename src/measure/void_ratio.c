/* A heap has no container to give its volume, and the space under its rough surface is mostly edge. So space
 * is probed at jittered lattice points, and a probe is inside the packing when it has a grain's centre near
 * it in each of its eight octants. Each grain is solid as the sphere of its volume, which moves solid about
 * but neither makes nor loses any.
 *
 * The lattice is halved again and again, and each part keeps the grains that are near it. A part that has
 * none towards some octant is dropped. The smallest parts are tiles, whose probes are drawn only then, and
 * meet each grain together on SIMD lanes. The nearest grains go first, and leave few others anything to add.
 */
#include "measure/soil.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/statistics.h"

enum { PROBES_PER_GRAIN = 200, PROBES_MAX = 2000000, GRAINS_MIN = 10, ALL_OCTANTS = 255 };
enum { TILE_SIDE = 4, TILE_PROBES = TILE_SIDE * TILE_SIDE * TILE_SIDE };

/* In sizes. It spans the diagonal of a simple cubic cell. */
static const double NEAR = 2;
/* Of the centres, left out at each end of each axis, so that strays do not thin the probes. */
static const double TRIMMED = 0.005;
/* Reaches are longer by this, so that rounding drops no grain that a probe would count. */
static const double SLACK = 1.001;

/* A bit for each octant, set for those on the upper side of an axis. */
static const uint32_t UPPER[3] = {0xAA, 0xCC, 0xF0};

typedef struct ball {
    double centre[3]; /* from the lattice's corner */
    double size;
} ball;

typedef struct lattice {
    double spacing[3];
    size_t counts[3];
    double size_mean;
    ball *balls;
    uint32_t *order; /* of the balls; those near the part in hand come first */
    size_t ball_count;
    clv_random random;
    size_t inside, solid; /* probes; overlapping spheres count each, so that their volume is kept */
} lattice;

typedef struct part {
    size_t from[3], to[3]; /* cells */
    double low[3], high[3];
} part;

typedef struct tile {
    float places[3][TILE_PROBES]; /* from the tile's corner */
    uint32_t octants[TILE_PROBES], solids[TILE_PROBES];
    float corner[3];
    size_t count;
    uint32_t lacking; /* the octants in which some probe has no grain yet */
} tile;

/* ---- A tile. */

/* Each cell has its own three draws of the stream. Spare lanes lack nothing. */
static void draw_probes(const lattice *space, const part *cells, tile *probes) {
    *probes = (tile){.corner = {(float)cells->low[0], (float)cells->low[1], (float)cells->low[2]},
                     .lacking = ALL_OCTANTS};
    clv_random random = space->random;
    size_t cell[3];
    for (cell[2] = cells->from[2]; cell[2] < cells->to[2]; cell[2]++) {
        for (cell[1] = cells->from[1]; cell[1] < cells->to[1]; cell[1]++) {
            random.counter = 3 * ((cell[2] * space->counts[1] + cell[1]) * space->counts[0] + cells->from[0]);
            for (cell[0] = cells->from[0]; cell[0] < cells->to[0]; cell[0]++, probes->count++) {
                for (int axis = 0; axis < 3; axis++) {
                    double place = (double)(int)cell[axis] + clv_random_share(&random);
                    probes->places[axis][probes->count] =
                        (float)(place * space->spacing[axis]) - probes->corner[axis];
                }
            }
        }
    }
    for (size_t i = probes->count; i < TILE_PROBES; i++) {
        probes->octants[i] = ALL_OCTANTS;
    }
}

static inline uint32_t all_if(bool condition) {
    return -(uint32_t)condition;
}

/* The octants on the side of an axis where `offset` lies. */
static inline uint32_t side_of(float offset, int axis) {
    return UPPER[axis] ^ (ALL_OCTANTS & all_if(offset <= 0));
}

/* Those that a ball reaches into, whose centre lies at (x, y, z) from the probe. */
static inline uint32_t octants_reached(float x, float y, float z, float radius_squared) {
    const uint32_t by_x = side_of(x, 0), by_y = side_of(y, 1), by_z = side_of(z, 2);
    const float xx = x * x, yy = y * y, zz = z * z;
    return (by_y & by_z & (by_x | all_if(xx < radius_squared))) |
           (by_x & by_z & all_if(yy < radius_squared)) | (by_x & by_y & all_if(zz < radius_squared)) |
           (by_z & all_if(xx + yy < radius_squared)) | (by_y & all_if(xx + zz < radius_squared)) |
           (by_x & all_if(yy + zz < radius_squared)) | (ALL_OCTANTS & all_if(xx + yy + zz < radius_squared));
}

/* A grain larger than the mean has a core in place of a centre, or the inside of a boulder would be left out.
 */
static double core_of(const lattice *space, const ball *grain) {
    return clv_larger(grain->size - space->size_mean, 0) / 2;
}

/* Callers give the last two as constants, so that each gets a loop with only what it needs. */
static inline __attribute__((always_inline)) void mark_probes(tile *probes, const ball *grain, double core,
                                                              bool with_core, bool with_solid) {
    const float x = (float)(grain->centre[0] - probes->corner[0]),
                y = (float)(grain->centre[1] - probes->corner[1]),
                z = (float)(grain->centre[2] - probes->corner[2]);
    const float near_squared = (float)(NEAR * NEAR * grain->size * grain->size),
                radius_squared = (float)(grain->size * grain->size / 4), core_squared = (float)(core * core);
    uint32_t common = ALL_OCTANTS;
    for (size_t i = 0; i < TILE_PROBES; i++) {
        const float dx = x - probes->places[0][i], dy = y - probes->places[1][i],
                    dz = z - probes->places[2][i];
        const float squared = dx * dx + dy * dy + dz * dz;
        const uint32_t reached = with_core ? octants_reached(dx, dy, dz, core_squared)
                                           : side_of(dx, 0) & side_of(dy, 1) & side_of(dz, 2);
        probes->octants[i] |= reached & all_if(squared < near_squared);
        probes->solids[i] += with_solid & (squared < radius_squared);
        common &= probes->octants[i];
    }
    probes->lacking = ALL_OCTANTS ^ common;
}

/* ---- Parts of the lattice. */

/* Those in which a probe of the part may find the grain. */
static uint32_t octants_in_view(const part *cells, const ball *grain, double core) {
    uint32_t octants = ALL_OCTANTS;
    for (int axis = 0; axis < 3; axis++) {
        octants &= (UPPER[axis] & all_if(grain->centre[axis] + core > cells->low[axis])) |
                   (~UPPER[axis] & all_if(grain->centre[axis] - core <= cells->high[axis]));
    }
    return octants;
}

/* Of `count` balls from `first` on, brings those within `reach` sizes of the part to the front. */
static size_t gather(const lattice *space, const part *cells, double reach, size_t first, size_t count) {
    const part box = *cells;
    uint32_t *order = space->order;
    size_t end = first;
    for (size_t i = first; i < count; i++) {
        const uint32_t index = order[i];
        const ball *grain = &space->balls[index];
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double centre = grain->centre[axis];
            double gap = centre - clv_smaller(clv_larger(centre, box.low[axis]), box.high[axis]);
            squared += gap * gap;
        }
        order[i] = order[end];
        order[end] = index;
        end += squared < SLACK * reach * reach * grain->size * grain->size;
    }
    return end;
}

/* Cores seldom decide anything and cost the most, so they come last. */
static void probe_tile(lattice *space, const part *cells, size_t count) {
    static const double reaches[] = {1, NEAR};
    tile probes;
    draw_probes(space, cells, &probes);
    size_t next = 0;
    for (size_t end = gather(space, cells, 0.5, 0, count); next < end; next++) {
        mark_probes(&probes, &space->balls[space->order[next]], 0, false, true);
    }
    for (size_t round = 0; round < CLV_COUNT_OF(reaches) && probes.lacking; round++) {
        for (size_t end = gather(space, cells, reaches[round], next, count); next < end && probes.lacking;
             next++) {
            const ball *grain = &space->balls[space->order[next]];
            if (octants_in_view(cells, grain, 0) & probes.lacking) {
                mark_probes(&probes, grain, 0, false, false);
            }
        }
    }
    for (size_t i = 0; i < next && probes.lacking; i++) {
        const ball *grain = &space->balls[space->order[i]];
        const double core = core_of(space, grain);
        if (core > 0 && (octants_in_view(cells, grain, core) & probes.lacking)) {
            mark_probes(&probes, grain, core, true, false);
        }
    }
    for (size_t i = 0; i < probes.count; i++) {
        space->inside += probes.octants[i] == ALL_OCTANTS;
        space->solid += probes.solids[i] & all_if(probes.octants[i] == ALL_OCTANTS);
    }
}

static bool is_surrounded(const lattice *space, const part *cells, size_t count) {
    uint32_t octants = 0;
    for (size_t i = 0; i < count && octants != ALL_OCTANTS; i++) {
        const ball *grain = &space->balls[space->order[i]];
        octants |= octants_in_view(cells, grain, core_of(space, grain));
    }
    return octants == ALL_OCTANTS;
}

/* The first `count` balls include all that are near it. */
static void probe_part(lattice *space, part cells, size_t count) {
    int longest = 0;
    size_t tiles[3];
    for (int axis = 0; axis < 3; axis++) {
        cells.low[axis] = (double)cells.from[axis] * space->spacing[axis];
        cells.high[axis] = (double)cells.to[axis] * space->spacing[axis];
        tiles[axis] = (cells.to[axis] - cells.from[axis] + TILE_SIDE - 1) / TILE_SIDE;
        longest = tiles[axis] > tiles[longest] ? axis : longest;
    }
    if (tiles[longest] > 1) {
        count = gather(space, &cells, NEAR, 0, count);
    }
    if (!is_surrounded(space, &cells, count)) {
        return;
    }
    if (tiles[longest] == 1) {
        probe_tile(space, &cells, count);
        return;
    }
    part lower = cells, upper = cells;
    lower.to[longest] = upper.from[longest] = cells.from[longest] + tiles[longest] / 2 * TILE_SIDE;
    probe_part(space, lower, count);
    probe_part(space, upper, count);
}

/* ---- The lattice. */

/* Moves the balls to the corner of their span, and gives its lengths. */
static bool find_span(lattice *space, double lengths[3], clv_error *error) {
    const size_t count = space->ball_count, trimmed = (size_t)(TRIMMED * (double)count);
    double *places = clv_allocate(count, sizeof *places, error);
    if (!places) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) {
            places[i] = space->balls[i].centre[axis];
        }
        const double low = clv_select_number(places, count, trimmed);
        lengths[axis] = clv_select_number(places, count, count - 1 - trimmed) - low;
        for (size_t i = 0; i < count; i++) {
            space->balls[i].centre[axis] -= low;
        }
    }
    free(places);
    return true;
}

/* Takes no probes where the centres span no volume. */
static bool probe_lattice(lattice *space, clv_error *error) {
    double lengths[3];
    if (!find_span(space, lengths, error)) {
        return false;
    }
    if (!(fmin(lengths[0], fmin(lengths[1], lengths[2])) > space->size_mean / 2)) {
        return true;
    }
    double left = fmin(PROBES_PER_GRAIN * (double)space->ball_count, PROBES_MAX);
    double spacing = cbrt(lengths[0] * lengths[1] * lengths[2] / left);
    part whole = {0};
    for (int axis = 0; axis < 3; axis++) {
        whole.to[axis] = space->counts[axis] =
            (size_t)fmax(1, fmin(round(lengths[axis] / spacing), 2 * left));
        space->spacing[axis] = lengths[axis] / (double)space->counts[axis];
        left /= (double)space->counts[axis];
    }
    space->order = clv_allocate(space->ball_count, sizeof *space->order, error);
    if (!space->order) {
        return false;
    }
    for (uint32_t i = 0; i < space->ball_count; i++) {
        space->order[i] = i;
    }
    probe_part(space, whole, space->ball_count);
    free(space->order);
    return true;
}

bool clv_measure_void_ratio(const clv_snapshot *snapshot, double *void_ratio, clv_error *error) {
    *void_ratio = NAN;
    lattice space = {.balls = clv_allocate(snapshot->grain_count, sizeof(ball), error),
                     .random = clv_random_stream(0, "void ratio", 0)};
    if (!space.balls) {
        return false;
    }
    clv_sample sizes = {0};
    double volume = 0;
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        const clv_grain grain = clv_grain_at(snapshot, i);
        if (!grain.fixed) {
            space.balls[space.ball_count++] =
                (ball){{grain.position.x, grain.position.y, grain.position.z}, grain.size};
            clv_sample_add(&sizes, grain.size);
            volume += clv_grain_volume(grain.size);
        }
    }
    space.size_mean = sizes.mean;
    bool ok = space.ball_count < GRAINS_MIN || probe_lattice(&space, error);
    free(space.balls);
    double solid_volume = (double)space.solid * space.spacing[0] * space.spacing[1] * space.spacing[2];
    /* Grains that overlap by more than their voids, as under Rönkkö's law, are no packing of solids. */
    if (space.inside > space.solid && solid_volume >= GRAINS_MIN * (volume / (double)space.ball_count)) {
        *void_ratio = (double)space.inside / (double)space.solid - 1;
    }
    return ok;
}
