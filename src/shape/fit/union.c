/* Each sphere is cut into circles of latitude, and the arcs of a circle that no other sphere buries are found
 * exactly (the slicing of Lee and Richards). The divergence theorem turns sums over those arcs into volume
 * integrals, so overlaps count once and the error falls with about the square of the ring spacing. */
#include "shape/fit/union.h"

#include "base/memory.h"

enum { MAX_ESCAPES = 64 };

/* Tables often string their spheres along an axis. A pole on that axis would lay each crease along a ring,
 * which costs an order of accuracy, so the pole is tilted. */
#define POLE_TILT clv_quat_normalise((clv_quat){0.83, 0.41, -0.29, 0.23})

/* A neighbour buries the directions u for which u . offset > height. */
typedef struct cap {
    double offset_z, offset_xy, longitude, height;
} cap;

typedef struct arc {
    double from, to;
} arc;

typedef struct slicer {
    cap *caps;
    size_t cap_count;
    arc *arcs; /* exposed; each cap adds at most two */
    size_t arc_count;
    clv_quat tilt;
    int rings;
} slicer;

/* False when the sphere lies within another. Of two equal spheres the first counts. */
static bool find_caps(slicer *work, const clv_sphere *spheres, size_t count, size_t index) {
    double radius = spheres[index].radius;
    work->cap_count = 0;
    for (size_t i = 0; i < count; i++) {
        double other = spheres[i].radius;
        clv_vec3 offset = clv_sub(spheres[i].centre, spheres[index].centre);
        double distance = clv_length(offset);
        if (distance + radius <= other && (radius < other || i < index)) {
            return false;
        }
        if (distance < radius + other && distance + other > radius) {
            offset = clv_rotate_back(work->tilt, offset);
            double height = (distance * distance + (radius - other) * (radius + other)) / (2 * radius);
            work->caps[work->cap_count++] =
                (cap){offset.z, hypot(offset.x, offset.y), atan2(offset.y, offset.x), height};
        }
    }
    return true;
}

static void bury(slicer *work, double from, double to) {
    for (size_t i = work->arc_count; i-- > 0;) {
        arc *exposed = &work->arcs[i];
        if (to <= exposed->from || from >= exposed->to) {
            continue;
        }
        if (to < exposed->to) {
            work->arcs[work->arc_count++] = (arc){to, exposed->to};
        }
        if (from > exposed->from) {
            exposed->to = from;
        } else {
            *exposed = work->arcs[--work->arc_count];
        }
    }
}

static void find_arcs(slicer *work, double z, double ring_radius) {
    work->arcs[0] = (arc){-M_PI, M_PI};
    work->arc_count = 1;
    for (size_t i = 0; i < work->cap_count && work->arc_count > 0; i++) {
        const cap *cover = &work->caps[i];
        double threshold = cover->height - z * cover->offset_z;
        double swing = ring_radius * cover->offset_xy;
        if (threshold <= -swing) {
            work->arc_count = 0;
        } else if (threshold < swing) {
            double half = acos(threshold / swing);
            double wrapped = cover->longitude - copysign(2 * M_PI, cover->longitude);
            bury(work, cover->longitude - half, cover->longitude + half);
            bury(work, wrapped - half, wrapped + half);
        }
    }
}

static bool sample_ring(slicer *work, const clv_sphere *sphere, int ring, clv_samples *samples,
                        clv_error *error) {
    double spacing = M_PI / work->rings;
    double top = cos(ring * spacing), bottom = cos((ring + 1) * spacing);
    double z = (top + bottom) / 2;
    double ring_radius = sqrt(1 - z * z);
    double area_per_radian = sphere->radius * sphere->radius * (top - bottom);
    const clv_mat3 tilt = clv_mat3_of(work->tilt);
    find_arcs(work, z, ring_radius);
    for (const arc *exposed = work->arcs; exposed < work->arcs + work->arc_count; exposed++) {
        size_t steps = 1 + (size_t)((exposed->to - exposed->from) * ring_radius / spacing);
        double step = (exposed->to - exposed->from) / (double)steps;
        if (samples->count + steps > samples->capacity &&
            !CLV_RESERVE(samples->items, samples->capacity, samples->count + steps, error)) {
            return false;
        }
        /* Each sample is the last one turned by a step, which spares it a sine and a cosine. */
        const double first = exposed->from + step / 2, step_cosine = cos(step), step_sine = sin(step);
        clv_vec3 upright = {ring_radius * cos(first), ring_radius * sin(first), z};
        for (size_t i = 0; i < steps; i++) {
            clv_vec3 normal = clv_mat3_apply(&tilt, upright);
            upright = (clv_vec3){upright.x * step_cosine - upright.y * step_sine,
                                 upright.x * step_sine + upright.y * step_cosine, z};
            clv_vec3 point = clv_add_scaled(sphere->centre, normal, sphere->radius);
            samples->items[samples->count++] = (clv_surface_point){point, normal, area_per_radian * step};
        }
    }
    return true;
}

/* Each sample is the base of a cone whose tip is the apex. With r from the tip to the base, a cone of volume
 * V has the first moment 3/4 V r and the second moment 3/5 V r r^T. */
typedef struct cones {
    clv_vec3 apex, first_moment;
    clv_mass mass; /* with its inertia about the apex */
} cones;

static void add_cones(const clv_samples *samples, cones *total) {
    cones sum = *total;
    for (size_t i = 0; i < samples->count; i++) {
        const clv_surface_point *base = &samples->items[i];
        clv_vec3 arm = clv_sub(base->point, sum.apex);
        double volume = base->area * clv_dot(arm, base->normal) / 3;
        sum.mass.area += base->area;
        sum.mass.volume += volume;
        sum.first_moment = clv_add_scaled(sum.first_moment, arm, 0.75 * volume);
        clv_add_point_inertia(&sum.mass.inertia, arm, 0.6 * volume);
    }
    *total = sum;
}

/* With a `sum`, each ring's samples are added to that in place of being kept. */
static bool slice(const clv_sphere *spheres, size_t count, int rings, clv_samples *samples, cones *sum,
                  clv_error *error) {
    *samples = (clv_samples){0};
    slicer work = {
        .caps = clv_allocate(count, sizeof(cap), error),
        .arcs = clv_allocate(2 * count + 2, sizeof(arc), error),
        .tilt = POLE_TILT,
        .rings = rings,
    };
    bool ok = work.caps && work.arcs;
    for (size_t i = 0; ok && i < count; i++) {
        bool exposed = find_caps(&work, spheres, count, i);
        for (int ring = 0; ok && exposed && ring < rings; ring++) {
            ok = sample_ring(&work, &spheres[i], ring, samples, error);
            if (sum) {
                add_cones(samples, sum);
                samples->count = 0;
            }
        }
    }
    free(work.caps);
    free(work.arcs);
    if (!ok || sum) {
        clv_samples_free(samples);
    }
    return ok;
}

bool clv_sample_union(const clv_sphere *spheres, size_t count, int rings, clv_samples *samples,
                      clv_error *error) {
    return slice(spheres, count, rings, samples, NULL, error);
}

bool clv_mass_of_union(const clv_sphere *spheres, size_t count, int rings, clv_mass *mass, clv_error *error) {
    cones sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.apex = clv_add_scaled(sum.apex, spheres[i].centre, 1 / (double)count);
    }
    if (!slice(spheres, count, rings, &(clv_samples){0}, &sum, error)) {
        return false;
    }
    *mass = sum.mass;
    clv_vec3 offset = clv_scale(sum.first_moment, 1 / mass->volume);
    clv_add_point_inertia(&mass->inertia, offset, -mass->volume);
    mass->centre = clv_add(sum.apex, offset);
    return true;
}

static const clv_sphere *sphere_of_least_gap(const clv_sphere *spheres, size_t count, clv_vec3 point) {
    const clv_sphere *nearest = spheres;
    double gap = clv_sphere_gap(nearest, point);
    for (size_t i = 1; i < count; i++) {
        if (clv_sphere_is_nearer(&spheres[i], point, gap)) {
            nearest = &spheres[i];
            gap = clv_sphere_gap(nearest, point);
        }
    }
    return nearest;
}

/* A point inside steps out of the sphere that holds it deepest, until none holds it. */
double clv_distance_to_union(const clv_sphere *spheres, size_t count, clv_vec3 point) {
    const clv_sphere *sphere = sphere_of_least_gap(spheres, count, point);
    double first_gap = clv_sphere_gap(sphere, point);
    double gap = first_gap;
    clv_vec3 escaped = point;
    for (int step = 0; step < MAX_ESCAPES && gap < -1e-3 * fabs(first_gap); step++) {
        escaped = clv_add_scaled(escaped, clv_normalise(clv_sub(escaped, sphere->centre)), -gap);
        sphere = sphere_of_least_gap(spheres, count, escaped);
        gap = clv_sphere_gap(sphere, escaped);
    }
    return fmax(fabs(first_gap), clv_distance(escaped, point));
}
