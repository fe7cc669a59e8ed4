/* The descriptors of a grain's form all come from its convex hull. The first three parts of this file find
 * the hull, its extents along the principal axes and the roundness of its corners; the last makes the ratios.
 */
#include "shape/descriptors.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "shape/fit/union.h"
#include "shape/hull.h"
#include "shape/mesh.h"
#include "shape/scan.h"

/* ---- The exact hull of a smooth scan of millions of triangles costs many times its import. Such a scan is
 * first thinned to the outermost vertex in each cell of a grid of directions, which keeps its edges and
 * corners. */

enum { EXACT_POINTS = 50000, CELLS_A_SIDE = 48, CELLS = 6 * CELLS_A_SIDE * CELLS_A_SIDE };

static size_t cell_along(double slope) {
    return (size_t)((slope + 1) * 0.5 * (CELLS_A_SIDE - 1e-9));
}

/* The cells tile the faces of a cube. */
static size_t cell_of(clv_vec3 direction) {
    const double parts[3] = {direction.x, direction.y, direction.z};
    size_t axis = fabs(parts[1]) > fabs(parts[0]);
    axis = fabs(parts[2]) > fabs(parts[axis]) ? 2 : axis;
    if (parts[axis] == 0) {
        return 0;
    }
    size_t face = 2 * axis + (parts[axis] < 0);
    size_t row = face * CELLS_A_SIDE + cell_along(parts[(axis + 1) % 3] / parts[axis]);
    return row * CELLS_A_SIDE + cell_along(parts[(axis + 2) % 3] / parts[axis]);
}

/* Scales the grain to equal second moments, so that a thin one uses the cells evenly too. */
static clv_mat3 evening_of(clv_vec3 inertia) {
    double half_trace = (inertia.x + inertia.y + inertia.z) / 2;
    double least = 1e-12 * half_trace;
    return (clv_mat3){{{1 / sqrt(fmax(least, half_trace - inertia.x)), 0, 0},
                       {0, 1 / sqrt(fmax(least, half_trace - inertia.y)), 0},
                       {0, 0, 1 / sqrt(fmax(least, half_trace - inertia.z))}}};
}

static bool hull_of(const clv_vec3 *points, size_t count, clv_vec3 inertia, clv_mesh *hull,
                    clv_error *error) {
    if (count <= EXACT_POINTS) {
        return clv_convex_hull(points, count, hull, error);
    }
    /* An empty cell keeps the centre of mass, which is inside the hull. */
    clv_vec3 *outermost = clv_allocate(CELLS, sizeof *outermost, error);
    double *reach_squared = clv_allocate(CELLS, sizeof *reach_squared, error);
    clv_mat3 evening = evening_of(inertia);
    bool ok = outermost && reach_squared;
    for (size_t i = 0; ok && i < count; i++) {
        clv_vec3 even = clv_mat3_apply(&evening, points[i]);
        size_t cell = cell_of(even);
        if (clv_dot(even, even) > reach_squared[cell]) {
            reach_squared[cell] = clv_dot(even, even);
            outermost[cell] = points[i];
        }
    }
    ok = ok && clv_convex_hull(outermost, CELLS, hull, error);
    free(outermost);
    free(reach_squared);
    return ok;
}

static bool outline_of_clump(const clv_scan *scan, clv_mesh *hull, double *area, clv_error *error) {
    int rings = (int)fmax(16, fmin(96, 600 / sqrt((double)scan->sphere_count)));
    clv_samples samples;
    if (!clv_sample_union(scan->spheres, scan->sphere_count, rings, &samples, error)) {
        return false;
    }
    clv_vec3 *points = clv_points_of(&samples, error);
    *area = 0;
    for (size_t i = 0; i < samples.count; i++) {
        *area += samples.items[i].area;
    }
    bool ok = points && hull_of(points, samples.count, scan->inertia, hull, error);
    free(points);
    clv_samples_free(&samples);
    return ok;
}

/* The convex hull and the surface area of a mesh or a clump. The hull is exact for up to 50,000 vertices. */
static bool outline_of(const clv_scan *scan, clv_mesh *hull, double *area, clv_error *error) {
    if (scan->sphere_count > 0) {
        return outline_of_clump(scan, hull, area, error);
    }
    const clv_mesh *surface = &scan->surface;
    *area = clv_mesh_area(surface);
    return hull_of(surface->vertices, surface->vertex_count, scan->inertia, hull, error);
}

enum { SWEEP_STEPS = 30, HALVINGS = 24, STARTS = 24, POLISHES = 6 };

/* Closer moments than this leave the axes to the scanner's noise. */
static const double EQUAL_SHARE = 0.01;

static const clv_vec3 box_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct box {
    clv_quat frame;
    clv_vec3 extents;
    double volume;
} box;

static void widen(double value, double *low, double *high) {
    *low = value < *low ? value : *low;
    *high = value > *high ? value : *high;
}

static box box_in(const clv_mesh *hull, clv_quat frame) {
    clv_mat3 into_frame = clv_mat3_of(clv_quat_inverse(frame));
    clv_vec3 low = {0}, high = {0};
    for (size_t i = 0; i < hull->vertex_count; i++) {
        clv_vec3 point = clv_mat3_apply(&into_frame, hull->vertices[i]);
        widen(point.x, &low.x, &high.x);
        widen(point.y, &low.y, &high.y);
        widen(point.z, &low.z, &high.z);
    }
    clv_vec3 extents = clv_sub(high, low);
    return (box){frame, extents, extents.x * extents.y * extents.z};
}

static box turned(const clv_mesh *hull, box start, int axis, double radians) {
    return box_in(hull, clv_quat_multiply(start.frame, clv_quat_about(box_axes[axis], radians)));
}

static box smaller(box first, box second) {
    return second.volume < first.volume ? second : first;
}

/* A box repeats every quarter turn about one of its own axes. */
static box smallest_about(const clv_mesh *hull, box start, int axis) {
    double step = M_PI / 2 / SWEEP_STEPS;
    box best = start;
    for (int i = 1; i < SWEEP_STEPS; i++) {
        best = smaller(best, turned(hull, start, axis, i * step));
    }
    for (int i = 0; i < HALVINGS; i++) {
        step /= 2;
        best = smaller(best, smaller(turned(hull, best, axis, step), turned(hull, best, axis, -step)));
    }
    return best;
}

/* A frame whose z axis is the normal of the largest face among every STARTS-th from `first`. */
static clv_quat resting_frame(const clv_mesh *hull, size_t first) {
    clv_vec3 largest = {0};
    for (size_t i = first; i < hull->triangle_count; i += STARTS) {
        clv_vec3 area = clv_triangle_area_vector(hull, i);
        largest = clv_dot(area, area) > clv_dot(largest, largest) ? area : largest;
    }
    clv_vec3 up = clv_scale(clv_normalise(largest), largest.z < 0 ? -1 : 1);
    return clv_quat_normalise((clv_quat){1 + up.z, -up.y, up.x, 0});
}

static box smallest_of_all(const clv_mesh *hull, box best) {
    for (size_t i = 0; i < STARTS; i++) {
        best = smaller(best, smallest_about(hull, box_in(hull, resting_frame(hull, i)), 2));
    }
    for (int i = 0; i < POLISHES; i++) {
        best = smallest_about(hull, best, i % 3);
    }
    return best;
}

/* The extents of a hull in the grain frame along its principal axes. Where equal moments leave those axes
 * open, they are the ones that give the smallest box. */
static clv_vec3 extents_of(const clv_mesh *hull, clv_vec3 moments) {
    box principal = box_in(hull, CLV_NO_TURN);
    /* The second moments of the volume tell a slender grain's axes apart where its inertia does not. */
    double half_trace = (moments.x + moments.y + moments.z) / 2;
    bool x_as_y = moments.y - moments.x <= EQUAL_SHARE * (half_trace - moments.x);
    bool y_as_z = moments.z - moments.y <= EQUAL_SHARE * (half_trace - moments.y);
    if (x_as_y && y_as_z) {
        return smallest_of_all(hull, principal).extents;
    }
    return x_as_y || y_as_z ? smallest_about(hull, principal, x_as_y ? 2 : 0).extents : principal.extents;
}

/* ---- Wadell's (1932) roundness in three dimensions, from planes that touch the grain.
 *
 * A plane that comes from a random direction touches a corner, never a flat or a hollow. Rocked by an angle
 * t to either side, it stands at the distances h(-t), h(0) and h(t) from the origin, and these fix the circle
 * that it rolled on:  r = (h(-t) + h(t) - 2 h(0) cos t) / (2 - 2 cos t).
 * This is exact for a ball and for a sharp corner, and it takes no derivative of the mesh, so facets and
 * noise hardly move it. The corner's radius is the least over the ways to rock. A plane that rocks across a
 * flat face finds too large a radius, so only the middle half of the radii is averaged. */

enum { DIRECTIONS = 400, WAYS = 12, CUTS = 300 };

static const double ROCKING_DEGREES = 20;

typedef struct plane {
    clv_vec3 normal;
    double offset;
    bool touches; /* known to have all of the hull behind it */
} plane;

static clv_vec3 touching_vertex(const clv_mesh *hull, clv_vec3 direction) {
    size_t furthest = 0;
    double height = -INFINITY;
    for (size_t i = 0; i < hull->vertex_count; i++) {
        if (clv_dot(hull->vertices[i], direction) > height) {
            height = clv_dot(hull->vertices[i], direction);
            furthest = i;
        }
    }
    return hull->vertices[furthest];
}

static size_t planes_of(const clv_mesh *hull, plane *planes) {
    size_t count = 0;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        clv_vec3 normal = clv_normalise(clv_triangle_area_vector(hull, i));
        if (clv_length(normal) > 0) {
            planes[count++] = (plane){normal, clv_dot(normal, clv_mesh_corner(hull, i, 0)), false};
        }
    }
    return count;
}

/* A flat face of many points leaves slivers and folded triangles in the hull, whose planes cut through it.
 * Moving every plane out to touch the hull would be slow, so only those that come nearest are moved. */
static const plane *nearest_plane(const clv_mesh *hull, plane *planes, size_t count, clv_vec3 point) {
    for (;;) {
        plane *nearest = planes;
        double least = INFINITY;
        for (plane *each = planes; each < planes + count; each++) {
            double clearance = each->offset - clv_dot(each->normal, point);
            nearest = clearance < least ? each : nearest;
            least = clearance < least ? clearance : least;
        }
        if (nearest->touches) {
            return nearest;
        }
        double before = nearest->offset;
        nearest->offset = clv_dot(nearest->normal, touching_vertex(hull, nearest->normal));
        nearest->touches = true;
        if (nearest->offset < before + 1e-9) {
            return nearest;
        }
    }
}

/* The ellipsoid method (Shor 1977): the best centre lies on the far side from the nearest plane, so each cut
 * halves an ellipsoid that holds it. `spans` are that ellipsoid's conjugate half-axes. */
static double inscribed_radius(const clv_mesh *hull, plane *planes, size_t count) {
    double reach = clv_mesh_reach(hull);
    const double along_cut = 0.75, across_cut = 3 / sqrt(8);
    clv_mat3 spans = {{{reach, 0, 0}, {0, reach, 0}, {0, 0, reach}}};
    clv_vec3 centre = {0};
    double radius = 0;
    for (int cut = 0; cut < CUTS; cut++) {
        const plane *nearest = nearest_plane(hull, planes, count, centre);
        radius = fmax(radius, nearest->offset - clv_dot(nearest->normal, centre));
        clv_vec3 way = clv_normalise(clv_mat3_apply(&spans, nearest->normal));
        const double shares[3] = {way.x, way.y, way.z};
        clv_vec3 to_rim = {0};
        for (int i = 0; i < 3; i++) {
            to_rim = clv_add_scaled(to_rim, spans.rows[i], shares[i]);
        }
        centre = clv_add_scaled(centre, to_rim, -0.25);
        for (int i = 0; i < 3; i++) {
            spans.rows[i] = clv_add_scaled(clv_scale(spans.rows[i], across_cut), to_rim,
                                           (along_cut - across_cut) * shares[i]);
        }
    }
    return radius;
}

/* With the origin at the vertex that the plane touches, h(0) is 0. */
static double corner_radius(const clv_mesh *hull, clv_vec3 direction) {
    const double cosine = cos(clv_radians(ROCKING_DEGREES)), sine = sin(clv_radians(ROCKING_DEGREES));
    clv_vec3 east = clv_normalise(clv_cross((clv_vec3){0, 0, 1}, direction));
    clv_vec3 rocked[2 * WAYS];
    double heights[2 * WAYS] = {0};
    for (int i = 0; i < 2 * WAYS; i++) {
        clv_vec3 sideways = clv_rotate(clv_quat_about(direction, M_PI * i / WAYS), east);
        rocked[i] = clv_add_scaled(clv_scale(direction, cosine), sideways, sine);
    }
    clv_vec3 touched = touching_vertex(hull, direction);
    for (size_t v = 0; v < hull->vertex_count; v++) {
        clv_vec3 offset = clv_sub(hull->vertices[v], touched);
        double depth = clv_dot(offset, direction);
        bool within_reach = depth * depth < sine * sine * clv_dot(offset, offset);
        for (int i = 0; within_reach && i < 2 * WAYS; i++) {
            double height = clv_dot(offset, rocked[i]);
            heights[i] = height > heights[i] ? height : heights[i];
        }
    }
    double least = INFINITY;
    for (int i = 0; i < WAYS; i++) {
        least = fmin(least, (heights[i] + heights[i + WAYS]) / (2 - 2 * cosine));
    }
    return least;
}

/* The radius of a convex hull's corners over that of the largest ball inside it, from 0 to 1. */
static bool roundness_of(const clv_mesh *hull, double *roundness, clv_error *error) {
    plane *planes = clv_allocate(hull->triangle_count, sizeof *planes, error);
    if (!planes) {
        return false;
    }
    double inscribed = inscribed_radius(hull, planes, planes_of(hull, planes));
    free(planes);
    double ratios[DIRECTIONS];
    for (size_t i = 0; i < DIRECTIONS; i++) {
        ratios[i] = fmin(1, corner_radius(hull, clv_spiral_direction(i, DIRECTIONS)) / inscribed);
    }
    clv_sort_numbers(ratios, DIRECTIONS);
    double sum = 0;
    for (size_t i = DIRECTIONS / 4; i < 3 * DIRECTIONS / 4; i++) {
        sum += ratios[i];
    }
    *roundness = sum / (0.5 * DIRECTIONS);
    return true;
}

const char *const clv_zingg_names[CLV_ZINGG_COUNT] = {"compact", "disc", "rod", "blade"};

static clv_zingg_class zingg_class(double elongation, double flatness) {
    if (elongation > CLV_ZINGG_LIMIT) {
        return flatness > CLV_ZINGG_LIMIT ? CLV_COMPACT : CLV_DISC;
    }
    return flatness > CLV_ZINGG_LIMIT ? CLV_ROD : CLV_BLADE;
}

static void take_axes(clv_vec3 extents, clv_descriptors *form) {
    form->long_axis = fmax(extents.x, fmax(extents.y, extents.z));
    form->intermediate_axis = fmax(fmin(extents.x, extents.y), fmin(fmax(extents.x, extents.y), extents.z));
    form->short_axis = fmin(extents.x, fmin(extents.y, extents.z));
    form->elongation = form->intermediate_axis / form->long_axis;
    form->flatness = form->short_axis / form->intermediate_axis;
    form->zingg = zingg_class(form->elongation, form->flatness);
}

bool clv_describe_scan(const clv_scan *scan, clv_descriptors *descriptors, clv_error *error) {
    clv_mesh hull = {0};
    bool ok = outline_of(scan, &hull, &descriptors->area, error) &&
              roundness_of(&hull, &descriptors->roundness, error);
    if (ok) {
        take_axes(extents_of(&hull, scan->inertia), descriptors);
        /* The hull of samples lies just inside the true one, which could take a ball past 1. */
        descriptors->convexity = fmin(1, CLV_UNIT_VOLUME / clv_mass_of(&hull).volume);
        descriptors->sphericity = fmin(1, M_PI / descriptors->area);
    }
    clv_mesh_free(&hull);
    return ok || clv_fail_at(error, "%s: ", scan->file);
}
