/* Qhull spends most of its time on such sets in merging the facets of their flat, cut faces. Here the points
 * are rounded to whole numbers, so that the side of a face on which one lies is exact and nothing needs
 * merging. They are added one at a time, in a scattered order that leaves many inside. Each replaces the
 * faces that it is above by a cone from their rim, and adds the volume between the two. */
#include "shape/fit/hull_volume.h"

#include <stdint.h>

#include "base/extent.h"
#include "base/memory.h"

__extension__ typedef __int128 wide;

/* Across the extent. A cross product then fits in 64 bits, and a height in 128. */
static const double STEPS = 0x1p30;

/* A prime above any count, so that its multiples visit every point once. */
static const uint64_t STRIDE = 2654435761;

typedef struct point {
    int64_t x, y, z;
} point;

typedef struct face {
    point normal; /* outwards, and twice the area long */
    uint32_t corners[3];
    wide offset;
} face;

typedef struct edge {
    uint32_t from, to;
} edge;

typedef struct hull {
    point *points;
    face *faces;
    size_t face_count;
    edge *rim;
    wide sixfold_volume;
} hull;

static wide dot(point a, point b) {
    return (wide)a.x * b.x + (wide)a.y * b.y + (wide)a.z * b.z;
}

static face face_of(const point *points, uint32_t first, uint32_t second, uint32_t third) {
    const point a = points[first], b = points[second], c = points[third];
    const point u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    const point normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return (face){normal, {first, second, third}, dot(normal, a)};
}

/* An edge between two faces that both go is no part of the rim. Returns the rim's new length. */
static size_t add_to_rim(edge *rim, size_t length, edge next) {
    for (size_t i = 0; i < length; i++) {
        if (rim[i].from == next.to && rim[i].to == next.from) {
            rim[i] = rim[length - 1];
            return length - 1;
        }
    }
    rim[length] = next;
    return length + 1;
}

static void add_point(hull *solid, uint32_t index) {
    const point apex = solid->points[index];
    face *faces = solid->faces;
    size_t length = 0, count = solid->face_count;
    for (size_t i = count; i-- > 0;) {
        const wide height = dot(faces[i].normal, apex) - faces[i].offset;
        if (height > 0) {
            solid->sixfold_volume += height;
            for (int k = 0; k < 3; k++) {
                length = add_to_rim(solid->rim, length,
                                    (edge){faces[i].corners[k], faces[i].corners[(k + 1) % 3]});
            }
            faces[i] = faces[--count];
        }
    }
    for (size_t i = 0; i < length; i++) {
        faces[count++] = face_of(solid->points, solid->rim[i].from, solid->rim[i].to, index);
    }
    solid->face_count = count;
}

/* Starts from both sides of a triangle, and a point off its plane. False where there is no such point. */
static bool start_hull(hull *solid, uint32_t count) {
    const point *points = solid->points;
    uint32_t second = 1;
    while (second < count && points[second].x == points->x && points[second].y == points->y &&
           points[second].z == points->z) {
        second++;
    }
    for (uint32_t third = second + 1; third < count; third++) {
        const face base = face_of(points, 0, second, third);
        if (dot(base.normal, base.normal) == 0) {
            continue;
        }
        solid->faces[0] = base;
        solid->faces[1] = face_of(points, 0, third, second);
        solid->face_count = 2;
        for (uint32_t fourth = third + 1; fourth < count && solid->sixfold_volume == 0; fourth++) {
            add_point(solid, fourth);
        }
        break;
    }
    return solid->sixfold_volume > 0;
}

bool clv_hull_volume(const clv_vec3 *points, size_t count, double *volume, clv_error *error) {
    *volume = 0;
    const clv_extent box = clv_extent_of(points, count);
    const double step = clv_distance(box.low, box.high) / STEPS;
    if (count < 4 || !(step > 0)) {
        return true;
    }
    hull solid = {.points = clv_allocate(count, sizeof(point), error),
                  .faces = clv_allocate(2 * count, sizeof(face), error),
                  .rim = clv_allocate(3 * count, sizeof(edge), error)};
    const bool ok = solid.points && solid.faces && solid.rim;
    for (size_t i = 0; ok && i < count; i++) {
        const clv_vec3 place = clv_scale(clv_sub(points[i * STRIDE % count], box.low), 1 / step);
        solid.points[i] = (point){(int64_t)place.x, (int64_t)place.y, (int64_t)place.z};
    }
    if (ok && start_hull(&solid, (uint32_t)count)) {
        for (uint32_t i = 0; i < count; i++) {
            add_point(&solid, i);
        }
        *volume = (double)solid.sixfold_volume / 6 * step * step * step;
    }
    free(solid.points);
    free(solid.faces);
    free(solid.rim);
    return ok;
}
