/* The misfit is the sum over the samples of the squared gap, where a sample's gap is its least signed
 * distance to any sphere. A hollow and a bulge both count, so the spheres straddle the surface and their
 * union has nearly the scan's volume; inscribed spheres would all fall short.
 *
 * A new sphere is the best of a few that touch the surface at badly fitted samples and are as large as the
 * scan allows. Refinement alternates, as k-means does, between giving each sample to its sphere and a damped
 * Gauss-Newton step for each sphere on its own samples. */
#include "shape/fit/cover.h"

#include <string.h>

#include "base/memory.h"
#include "shape/fit/union.h"

enum {
    LEAST_SAMPLES = 1500,
    SAMPLES_PER_SPHERE = 24,
    CANDIDATES = 12,
    DRAWS_PER_CANDIDATE = 12,
    MAX_HALVINGS = 10,
    PATCH_SAMPLES = 16
};

/* No radius falls below this over the cube root of the count. At 0.5 the spheres would hold the volume
 * without overlapping, so even the thinnest grain has no use for much smaller ones. */
#define RADIUS_FLOOR 0.4

/* A share of the radius. */
#define LEAST_OVERLAP 0.25

/* Added to the normal equations for each sample. A small patch hardly tells a sphere's size from its depth.
 */
#define LEAST_DAMPING 0.003

/* The normal equations for a sphere's x, y, z and radius; the last column is the right-hand side. */
typedef struct clv_sphere_step {
    double system[4][5];
    clv_sphere before;
    size_t sample_count;
} clv_sphere_step;

/* A ball round samples that follow each other, and so lie together. Most spheres are too far to claim any. */
typedef struct clv_sample_patch {
    size_t first, end;
    clv_sphere bounds;
    double widest_gap;
} clv_sample_patch;

static bool may_claim(const clv_sphere *sphere, const clv_sample_patch *patch) {
    return clv_sphere_is_nearer(sphere, patch->bounds.centre, patch->bounds.radius + patch->widest_gap);
}

bool clv_cover_create(const clv_mesh *surface, size_t capacity, clv_cover *cover, clv_error *error) {
    *cover = (clv_cover){
        .surface = surface,
        .spheres = clv_allocate(capacity, sizeof *cover->spheres, error),
        .steps = clv_allocate(capacity, sizeof *cover->steps, error),
        .thickness = 2 * CLV_UNIT_VOLUME / clv_mass_of(surface).area,
        .random = clv_random_stream(0, "clump", 0),
    };
    return cover->spheres && cover->steps && clv_distance_tree_create(surface, &cover->tree, error);
}

static void free_samples(clv_cover *cover) {
    clv_samples_free(&cover->samples);
    free(cover->gaps);
    free(cover->owners);
    free(cover->patches);
    cover->patches = NULL;
    cover->patch_count = 0;
    cover->gaps = NULL;
    cover->owners = NULL;
}

void clv_cover_free(clv_cover *cover) {
    free_samples(cover);
    clv_distance_tree_free(cover->tree);
    free(cover->spheres);
    free(cover->steps);
    *cover = (clv_cover){0};
}

double clv_cover_rms_gap(const clv_cover *cover) {
    double sum = 0;
    for (size_t i = 0; i < cover->samples.count; i++) {
        sum += cover->gaps[i] * cover->gaps[i];
    }
    return sqrt(sum / (double)cover->samples.count);
}

static void claim_patch(clv_cover *cover, clv_sample_patch *patch, size_t first) {
    const clv_surface_point *samples = cover->samples.items;
    uint32_t *owners = cover->owners;
    double *gaps = cover->gaps, widest = -INFINITY;
    for (size_t i = patch->first; i < patch->end; i++) {
        gaps[i] = clv_sphere_gap(&cover->spheres[owners[i]], samples[i].point);
        widest = clv_larger(gaps[i], widest);
    }
    patch->widest_gap = widest;
    for (size_t index = first; index < cover->count; index++) {
        const clv_sphere sphere = cover->spheres[index];
        if (!may_claim(&sphere, patch)) {
            continue;
        }
        for (size_t i = patch->first; i < patch->end; i++) {
            if ((owners[i] != index) & clv_sphere_is_nearer(&sphere, samples[i].point, gaps[i])) {
                owners[i] = (uint32_t)index;
                gaps[i] = clv_sphere_gap(&sphere, samples[i].point);
            }
        }
    }
}

/* Gives the spheres from `first` on the samples to which they are nearer than the present owner. */
static void claim_samples(clv_cover *cover, size_t first) {
    for (size_t i = 0; i < cover->patch_count; i++) {
        claim_patch(cover, &cover->patches[i], first);
    }
}

/* Gaps alone are as content with a sphere that rests on the surface from outside, so a centre that has left
 * the scan is put back, as deep as the middle of a plate where there is room. */
static clv_sphere centred_inside(const clv_cover *cover, clv_sphere sphere) {
    if (clv_is_inside(cover->tree, sphere.centre)) {
        return sphere;
    }
    clv_nearest nearest = clv_nearest_point(cover->tree, sphere.centre);
    for (int halving = 1; halving <= MAX_HALVINGS && !clv_is_inside(cover->tree, sphere.centre); halving++) {
        sphere.centre = clv_add_scaled(nearest.point, nearest.normal, -ldexp(cover->thickness, -halving));
    }
    return sphere;
}

/* A sphere that overlaps no other is drawn towards the nearest, since a grain is one piece. */
static clv_sphere attached(const clv_cover *cover, size_t index, clv_sphere sphere) {
    double reach = (1 - LEAST_OVERLAP) * sphere.radius, least_gap = INFINITY;
    clv_vec3 towards = {0};
    for (size_t i = 0; i < cover->count && least_gap > reach; i++) {
        if (i != index && clv_sphere_is_nearer(&cover->spheres[i], sphere.centre, least_gap)) {
            least_gap = clv_sphere_gap(&cover->spheres[i], sphere.centre);
            towards = clv_sub(cover->spheres[i].centre, sphere.centre);
        }
    }
    if (least_gap > reach && isfinite(least_gap)) {
        sphere.centre = clv_add_scaled(sphere.centre, clv_normalise(towards), least_gap - reach);
    }
    return sphere;
}

/* The largest sphere that touches the surface at a sample and holds no other deeper than `slack`, which
 * keeps a scan's roughness from stopping it. */
static clv_sphere sphere_beneath(const clv_cover *cover, const clv_surface_point *touch, double slack) {
    double radius = 0.5; /* no larger sphere fits in the grain's volume */
    for (const clv_sample_patch *patch = cover->patches; patch < cover->patches + cover->patch_count;
         patch++) {
        const clv_sphere held = {clv_add_scaled(touch->point, touch->normal, -radius), fabs(radius - slack)};
        if (!clv_sphere_is_nearer(&held, patch->bounds.centre, patch->bounds.radius)) {
            continue;
        }
        for (size_t i = patch->first; i < patch->end; i++) {
            clv_vec3 chord = clv_sub(cover->samples.items[i].point, touch->point);
            double depth = -clv_dot(chord, touch->normal) - slack;
            double span = clv_dot(chord, chord) - slack * slack;
            if (span < 2 * depth * radius && depth > 0) {
                radius = span / (2 * depth);
            }
        }
    }
    radius = fmax(radius, cover->least_radius);
    return (clv_sphere){clv_add_scaled(touch->point, touch->normal, -radius), radius};
}

static double gain_from(const clv_cover *cover, const clv_sphere *sphere) {
    if (cover->count == 0) {
        return sphere->radius;
    }
    double gain = 0;
    for (const clv_sample_patch *patch = cover->patches; patch < cover->patches + cover->patch_count;
         patch++) {
        for (size_t i = may_claim(sphere, patch) ? patch->first : patch->end; i < patch->end; i++) {
            if (clv_sphere_is_nearer(sphere, cover->samples.items[i].point, cover->gaps[i])) {
                double gap = clv_sphere_gap(sphere, cover->samples.items[i].point);
                gain += cover->gaps[i] * cover->gaps[i] - gap * gap;
            }
        }
    }
    return gain;
}

static const clv_surface_point *badly_fitted_sample(clv_cover *cover) {
    size_t worst = clv_random_below(&cover->random, cover->samples.count);
    for (int draw = 1; draw < DRAWS_PER_CANDIDATE; draw++) {
        size_t drawn = clv_random_below(&cover->random, cover->samples.count);
        worst = cover->gaps[drawn] > cover->gaps[worst] ? drawn : worst;
    }
    return &cover->samples.items[worst];
}

static void add_sphere(clv_cover *cover) {
    double slack = fmin(cover->count > 0 ? clv_cover_rms_gap(cover) : INFINITY, 0.25 * cover->thickness);
    double best_gain = -INFINITY;
    for (int i = 0; i < CANDIDATES; i++) {
        clv_sphere candidate = sphere_beneath(cover, badly_fitted_sample(cover), slack);
        candidate = centred_inside(cover, attached(cover, cover->count, candidate));
        double gain = gain_from(cover, &candidate);
        if (gain > best_gain) {
            best_gain = gain;
            cover->spheres[cover->count] = candidate;
        }
    }
    cover->count++;
    claim_samples(cover, cover->count - 1);
}

static void bound_patches(clv_cover *cover) {
    const clv_samples *samples = &cover->samples;
    for (size_t first = 0; first < samples->count; first += PATCH_SAMPLES) {
        const size_t end = first + PATCH_SAMPLES < samples->count ? first + PATCH_SAMPLES : samples->count;
        clv_sphere bounds = {0};
        for (size_t i = first; i < end; i++) {
            bounds.centre = clv_add_scaled(bounds.centre, samples->items[i].point, 1 / (double)(end - first));
        }
        for (size_t i = first; i < end; i++) {
            bounds.radius = fmax(bounds.radius, clv_distance(samples->items[i].point, bounds.centre) + 1e-9);
        }
        cover->patches[cover->patch_count++] = (clv_sample_patch){first, end, bounds, 0};
    }
}

static bool resample(clv_cover *cover, size_t count, clv_error *error) {
    free_samples(cover);
    cover->gaps = clv_allocate(count, sizeof *cover->gaps, error);
    cover->owners = clv_allocate(count, sizeof *cover->owners, error);
    cover->patches = clv_allocate(count / PATCH_SAMPLES + 1, sizeof *cover->patches, error);
    if (!cover->gaps || !cover->owners || !cover->patches ||
        !clv_sample_mesh(cover->surface, count, "clump", &cover->samples, error)) {
        return false;
    }
    bound_patches(cover);
    if (cover->count > 0) {
        claim_samples(cover, 0);
    }
    return true;
}

bool clv_cover_grow(clv_cover *cover, size_t count, clv_error *error) {
    size_t needed = LEAST_SAMPLES;
    while (needed < SAMPLES_PER_SPHERE * count) {
        needed += needed / 2;
    }
    if (needed > cover->samples.capacity && !resample(cover, needed, error)) {
        return false;
    }
    cover->least_radius = RADIUS_FLOOR / cbrt((double)count);
    while (cover->count < count) {
        add_sphere(cover);
    }
    return true;
}

static void add_equation(double row[5], double weight, clv_vec3 outwards, double gap) {
    row[0] += weight * outwards.x;
    row[1] += weight * outwards.y;
    row[2] += weight * outwards.z;
    row[3] += weight;
    row[4] += weight * gap;
}

static void gather_equations(clv_cover *cover) {
    for (size_t i = 0; i < cover->count; i++) {
        cover->steps[i] = (clv_sphere_step){.before = cover->spheres[i]};
    }
    for (size_t i = 0; i < cover->samples.count; i++) {
        clv_sphere_step *step = &cover->steps[cover->owners[i]];
        clv_vec3 outwards = clv_normalise(clv_sub(cover->samples.items[i].point, step->before.centre));
        const double gap = cover->gaps[i];
        add_equation(step->system[0], outwards.x, outwards, gap);
        add_equation(step->system[1], outwards.y, outwards, gap);
        add_equation(step->system[2], outwards.z, outwards, gap);
        add_equation(step->system[3], 1, outwards, gap);
        step->sample_count++;
    }
}

/* Gaussian elimination finds the radius first, so the centre can follow a radius that is held at its floor.
 */
static clv_sphere stepped_sphere(clv_sphere_step step, double damping, double least_radius) {
    for (int pivot = 0; pivot < 4; pivot++) {
        step.system[pivot][pivot] += damping * (double)(step.sample_count + SAMPLES_PER_SPHERE);
        for (int row = pivot + 1; row < 4; row++) {
            double factor = step.system[row][pivot] / step.system[pivot][pivot];
            for (int column = pivot; column < 5; column++) {
                step.system[row][column] -= factor * step.system[pivot][column];
            }
        }
    }
    double change[4] = {[3] = fmax(step.system[3][4] / step.system[3][3], least_radius - step.before.radius)};
    for (int row = 2; row >= 0; row--) {
        double rest = step.system[row][4];
        for (int column = row + 1; column < 4; column++) {
            rest -= step.system[row][column] * change[column];
        }
        change[row] = rest / step.system[row][row];
    }
    clv_vec3 shift = {change[0], change[1], change[2]};
    return (clv_sphere){clv_add(step.before.centre, shift), step.before.radius + change[3]};
}

void clv_cover_refine(clv_cover *cover, int rounds) {
    double damping = LEAST_DAMPING;
    double best = clv_cover_rms_gap(cover);
    bool improved = true;
    for (int round = 0; round < rounds; round++) {
        if (improved) {
            gather_equations(cover);
        }
        for (size_t i = 0; i < cover->count; i++) {
            clv_sphere stepped = stepped_sphere(cover->steps[i], damping, cover->least_radius);
            cover->spheres[i] = centred_inside(cover, attached(cover, i, stepped));
        }
        claim_samples(cover, 0);
        double reached = clv_cover_rms_gap(cover);
        improved = reached < best;
        best = fmin(best, reached);
        damping = improved ? fmax(damping / 2, LEAST_DAMPING) : damping * 8;
    }
    if (!improved) {
        for (size_t i = 0; i < cover->count; i++) {
            cover->spheres[i] = cover->steps[i].before;
        }
        claim_samples(cover, 0);
    }
}

void clv_cover_set(clv_cover *cover, const clv_sphere *spheres, size_t count) {
    memmove(cover->spheres, spheres, count * sizeof *spheres);
    memset(cover->owners, 0, cover->samples.count * sizeof *cover->owners);
    cover->count = count;
    claim_samples(cover, 0);
}

void clv_cover_prune(clv_cover *cover) {
    for (size_t i = 0; i < cover->count; i++) {
        cover->steps[i].sample_count = 0;
    }
    for (size_t i = 0; i < cover->samples.count; i++) {
        cover->steps[cover->owners[i]].sample_count++;
    }
    size_t kept = 0;
    for (size_t i = 0; i < cover->count; i++) {
        if (cover->steps[i].sample_count > 0) {
            cover->spheres[kept++] = cover->spheres[i];
        }
    }
    if (kept < cover->count) {
        clv_cover_set(cover, cover->spheres, kept);
    }
}
