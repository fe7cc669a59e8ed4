/* A heap has no container to give its volume, and the space under its rough surface is mostly edge. So space
 * is probed at jittered lattice points, and a probe is inside the packing when it has a grain's centre near
 * it in each of its eight octants. Each grain is solid as the sphere of its volume, which moves solid about
 * but neither makes nor loses any. */
#include "measure/soil.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/statistics.h"

enum { PROBES_PER_GRAIN = 200, PROBES_MAX = 2000000, GRAINS_MIN = 10, ALL_OCTANTS = 255 };

/* In sizes. It spans the diagonal of a simple cubic cell. */
static const double NEAR = 2;
/* Of the centres, left out at each end of each axis, so that strays do not thin the probes. */
static const double TRIMMED = 0.005;

typedef struct probe {
    float offset[3]; /* from the lattice's corner */
    uint8_t octants;
    uint8_t solids; /* overlapping spheres count each, so that their volume is kept */
} probe;

typedef struct lattice {
    double low[3], spacing[3];
    size_t counts[3];
    probe *probes;
    double size_mean;
} lattice;

static double along(clv_vec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static void find_span(const clv_snapshot *snapshot, int axis, double *places, double *low, double *length) {
    size_t count = 0;
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        if (!snapshot->grains[i].fixed) {
            places[count++] = along(snapshot->grains[i].position, axis);
        }
    }
    clv_sort_numbers(places, count);
    size_t trimmed = (size_t)(TRIMMED * (double)count);
    *low = places[trimmed];
    *length = places[count - 1 - trimmed] - *low;
}

static void scatter_probes(lattice *space) {
    clv_random random = clv_random_stream(0, "void ratio", 0);
    const size_t *counts = space->counts;
    for (size_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        const size_t cell[3] = {i % counts[0], i / counts[0] % counts[1], i / (counts[0] * counts[1])};
        for (int axis = 0; axis < 3; axis++) {
            double place = (double)cell[axis] + clv_random_between(&random, 0, 1);
            space->probes[i].offset[axis] = (float)(place * space->spacing[axis]);
        }
    }
}

/* Leaves no probes where the centres span no volume. */
static bool lay_probes(const clv_snapshot *snapshot, size_t moving, lattice *space, clv_error *error) {
    double *places = clv_allocate(moving, sizeof *places, error);
    if (!places) {
        return false;
    }
    double lengths[3];
    for (int axis = 0; axis < 3; axis++) {
        find_span(snapshot, axis, places, &space->low[axis], &lengths[axis]);
    }
    free(places);
    if (!(fmin(lengths[0], fmin(lengths[1], lengths[2])) > space->size_mean / 2)) {
        return true;
    }
    double left = fmin(PROBES_PER_GRAIN * (double)moving, PROBES_MAX);
    double spacing = cbrt(lengths[0] * lengths[1] * lengths[2] / left);
    for (int axis = 0; axis < 3; axis++) {
        space->counts[axis] = (size_t)fmax(1, fmin(round(lengths[axis] / spacing), 2 * left));
        space->spacing[axis] = lengths[axis] / (double)space->counts[axis];
        left /= (double)space->counts[axis];
    }
    space->probes =
        clv_allocate(space->counts[0] * space->counts[1] * space->counts[2], sizeof(probe), error);
    if (space->probes) {
        scatter_probes(space);
    }
    return space->probes != NULL;
}

/* Those that a ball reaches into, whose centre lies at `offset` from the probe. */
static unsigned octants_reached(const double *offset, double radius) {
    unsigned own = (offset[0] > 0) + 2U * (offset[1] > 0) + 4U * (offset[2] > 0);
    unsigned octants = 1U << own;
    if (fabs(offset[0]) >= radius && fabs(offset[1]) >= radius && fabs(offset[2]) >= radius) {
        return octants;
    }
    for (unsigned crossed = 1; crossed < 8; crossed++) {
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            squared += crossed & (1U << axis) ? offset[axis] * offset[axis] : 0;
        }
        octants |= squared < radius * radius ? 1U << (own ^ crossed) : 0;
    }
    return octants;
}

/* A grain larger than the mean has a core in place of a centre, or the inside of a boulder would be left out.
 */
static void mark_probes(lattice *space, const clv_grain *grain) {
    double core = fmax(0, grain->size - space->size_mean) / 2;
    double near = NEAR * grain->size;
    double centre[3];
    size_t from[3], to[3];
    for (int axis = 0; axis < 3; axis++) {
        double count = (double)space->counts[axis];
        centre[axis] = along(grain->position, axis) - space->low[axis];
        from[axis] = (size_t)fmin(fmax((centre[axis] - near) / space->spacing[axis], 0), count);
        to[axis] = (size_t)fmin(fmax((centre[axis] + near) / space->spacing[axis] + 1, 0), count);
    }
    for (size_t z = from[2]; z < to[2]; z++) {
        for (size_t y = from[1]; y < to[1]; y++) {
            probe *row = &space->probes[(z * space->counts[1] + y) * space->counts[0]];
            for (probe *at = row + from[0]; at < row + to[0]; at++) {
                const double offset[3] = {centre[0] - at->offset[0], centre[1] - at->offset[1],
                                          centre[2] - at->offset[2]};
                double squared = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
                if (squared < near * near) {
                    at->octants |= (uint8_t)octants_reached(offset, core);
                    at->solids += 4 * squared < grain->size * grain->size;
                }
            }
        }
    }
}

static double count_inside(const lattice *space, double grain_volume) {
    double inside = 0, solid = 0;
    for (size_t i = 0; i < space->counts[0] * space->counts[1] * space->counts[2]; i++) {
        if (space->probes[i].octants == ALL_OCTANTS) {
            inside++;
            solid += space->probes[i].solids;
        }
    }
    double solid_volume = solid * space->spacing[0] * space->spacing[1] * space->spacing[2];
    /* Grains that overlap by more than their voids, as under Rönkkö's law, are no packing of solids. */
    return solid_volume >= GRAINS_MIN * grain_volume && inside > solid ? inside / solid - 1 : NAN;
}

bool clv_measure_void_ratio(const clv_snapshot *snapshot, double *void_ratio, clv_error *error) {
    *void_ratio = NAN;
    clv_sample sizes = {0};
    double volume = 0;
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        if (!snapshot->grains[i].fixed) {
            clv_sample_add(&sizes, snapshot->grains[i].size);
            volume += clv_grain_volume(snapshot->grains[i].size);
        }
    }
    lattice space = {.size_mean = sizes.mean};
    if (sizes.count >= GRAINS_MIN && !lay_probes(snapshot, sizes.count, &space, error)) {
        return false;
    }
    if (!space.probes) {
        return true;
    }
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        if (!snapshot->grains[i].fixed) {
            mark_probes(&space, &snapshot->grains[i]);
        }
    }
    *void_ratio = count_inside(&space, volume / (double)sizes.count);
    free(space.probes);
    return true;
}
