/* The tests of probe.h on lanes of sketched features, which spare most matches the probe itself. They allow
 * for their rounding, so they may find a match nearer than it is, but never further. Lengths are in metres.
 */
#pragma once

#include "engines/dem/kernel/lanes.h"
#include "engines/dem/surface/pair_frame.h"

/* Over the sum of the bodies' reaches. It is five times what single precision can lose of a length. */
static const double screen_rounding = 3e-6;

/* A surface_pair_frame in single precision. */
typedef struct screen_row {
    float turn[3][4]; /* each row with a coordinate of a's centre */
    float size_a, size_b, depth_max, slope_per_depth;
    float lever, rounding, unused[2];
} screen_row;

typedef struct screen_frame {
    lane3 turn[3], centre;
    lane size_a, size_b, depth_max, slope_per_depth, lever, rounding;
} screen_frame;

typedef struct screening {
    lane slack;     /* the travel before which the match cannot touch */
    lane clearance; /* positive only if it does not touch now */
} screening;

LANE_INLINE screen_row screen_row_of(const surface_pair_frame *frame) {
    const clv_vec3 *rows = frame->turn.rows;
    double reach_a = frame->size_a * frame->a->reach;
    double reach_b = frame->mesh_wall ? 2 * reach_a : frame->size_b * frame->b->reach;
    return (screen_row){
        .turn = {{(float)rows[0].x, (float)rows[0].y, (float)rows[0].z, (float)frame->centre.x},
                 {(float)rows[1].x, (float)rows[1].y, (float)rows[1].z, (float)frame->centre.y},
                 {(float)rows[2].x, (float)rows[2].y, (float)rows[2].z, (float)frame->centre.z}},
        .size_a = (float)frame->size_a,
        .size_b = (float)frame->size_b,
        .depth_max = (float)frame->depth_max,
        .slope_per_depth = (float)frame->slope_per_depth,
        .lever = (float)frame->lever,
        .rounding = (float)(screen_rounding * (reach_a + reach_b)),
    };
}

/* Four floats of a struct for each lane, from this offset on. */
LANE_INLINE lane4 read_floats(const void *const *structs, size_t offset) {
    const float *rows[LANES];
    for (int k = 0; k < LANES; k++) {
        rows[k] = (const float *)((const char *)structs[k] + offset);
    }
#ifdef DEM_LANES_AVX2
    return lane4_read(rows, 0);
#else
    return (lane4){{rows[0][0], rows[0][1], rows[0][2]}, rows[0][3]};
#endif
}

LANE_INLINE lane3 spread_floats(const float *vector) {
    return (lane3){lane_of(vector[0]), lane_of(vector[1]), lane_of(vector[2])};
}

LANE_INLINE screen_frame read_frames(const void *const *rows) {
    const lane4 x = read_floats(rows, offsetof(screen_row, turn[0]));
    const lane4 y = read_floats(rows, offsetof(screen_row, turn[1]));
    const lane4 z = read_floats(rows, offsetof(screen_row, turn[2]));
    const lane4 sizes = read_floats(rows, offsetof(screen_row, size_a));
    const lane4 rest = read_floats(rows, offsetof(screen_row, lever));
    return (screen_frame){.turn = {x.vector, y.vector, z.vector},
                          .centre = {x.scalar, y.scalar, z.scalar},
                          .size_a = sizes.vector.x,
                          .size_b = sizes.vector.y,
                          .depth_max = sizes.vector.z,
                          .slope_per_depth = sizes.scalar,
                          .lever = rest.vector.x,
                          .rounding = rest.vector.y};
}

LANE_INLINE lane3 lanes_from_a(const screen_frame *frame, lane3 a) {
    return (lane3){lane3_dot(frame->turn[0], a), lane3_dot(frame->turn[1], a), lane3_dot(frame->turn[2], a)};
}

LANE_INLINE lane3 lanes_into_a(const screen_frame *frame, lane3 a) {
    lane3 sum = lane3_add_scaled(lane3_scale(frame->turn[0], a.x), frame->turn[1], a.y);
    return lane3_add_scaled(sum, frame->turn[2], a.z);
}

LANE_INLINE lane lane_size(lane a) {
#ifdef DEM_LANES_AVX2
    return _mm256_andnot_ps(lane_of(-0.0), a);
#else
    return fabs(a);
#endif
}

/* ---- A corner on a facet, in the frame of the corner's body */

typedef struct corner_lanes {
    lane3 at;
    lane3 fan[SOLID_FAN];
} corner_lanes;

typedef struct facet_lanes {
    lane4 planes[4];
} facet_lanes;

LANE_INLINE corner_lanes read_corners(const void *const *sketches, lane size) {
    lane numbers[sizeof(corner_sketch) / sizeof(float)];
    for (size_t at = 0; at < sizeof(corner_sketch) / sizeof(float); at += 4) {
        const lane4 row = read_floats(sketches, at * sizeof(float));
        numbers[at] = row.vector.x;
        numbers[at + 1] = row.vector.y;
        numbers[at + 2] = row.vector.z;
        numbers[at + 3] = row.scalar;
    }
    corner_lanes corner;
    corner.at = lane3_scale((lane3){numbers[0], numbers[1], numbers[2]}, size);
    for (int k = 0; k < SOLID_FAN; k++) {
        corner.fan[k] = (lane3){numbers[3 * k + 3], numbers[3 * k + 4], numbers[3 * k + 5]};
    }
    return corner;
}

/* Facets of b in the frame of a, or those of a in the frame of b. */
LANE_INLINE facet_lanes read_facets(const screen_frame *frame, const void *const *sketches, bool of_b) {
    facet_lanes facet;
    for (size_t k = 0; k < 4; k++) {
        const lane4 plane = read_floats(sketches, k * sizeof(float[4]));
        lane3 normal = of_b ? lanes_into_a(frame, plane.vector) : lanes_from_a(frame, plane.vector);
        lane shift = of_b ? -lane3_dot(plane.vector, frame->centre) : lane3_dot(normal, frame->centre);
        facet.planes[k] =
            (lane4){normal, lane_fma(plane.scalar, of_b ? frame->size_b : frame->size_a, shift)};
    }
    return facet;
}

LANE_INLINE lane height_over(lane4 plane, lane3 point) {
    lane3 normal = plane.vector;
    return lane_fma(normal.x, point.x,
                    lane_fma(normal.y, point.y, lane_fma(normal.z, point.z, -plane.scalar)));
}

LANE_INLINE screening screen_corners(const screen_frame *frame, const corner_lanes *corner,
                                     const facet_lanes *facet) {
    lane height = height_over(facet->planes[0], corner->at);
    lane outside = height;
    for (int k = 1; k < 4; k++) {
        outside = lane_max(outside, height_over(facet->planes[k], corner->at));
    }
    lane least_rise = lane3_dot(corner->fan[0], facet->planes[0].vector);
    for (int k = 1; k < SOLID_FAN; k++) {
        least_rise = lane_min(least_rise, lane3_dot(corner->fan[k], facet->planes[0].vector));
    }
    lane too_deep = lane_of(-0.5) * (height + frame->depth_max);
    lane averted = -(least_rise + frame->slope_per_depth * frame->depth_max) * frame->lever;
    lane averted_now = (frame->slope_per_depth * height - least_rise) * frame->lever;
    return (screening){lane_max(lane_max(outside, too_deep), averted) - frame->rounding,
                       lane_max(outside, averted_now) - frame->rounding};
}

/* ---- A ridge on a ridge, in the frame of a */

typedef struct ridge_lanes {
    lane3 middle, along, wings[2];
    lane3 outward; /* only b's is read */
    lane half_length;
} ridge_lanes;

LANE_INLINE ridge_lanes read_ridges(const void *const *sketches, lane size) {
    const lane4 middle = read_floats(sketches, offsetof(ridge_sketch, middle));
    const lane4 along = read_floats(sketches, offsetof(ridge_sketch, along));
    const lane4 left = read_floats(sketches, offsetof(ridge_sketch, wings[0]));
    const lane4 right = read_floats(sketches, offsetof(ridge_sketch, wings[1]));
    return (ridge_lanes){.middle = lane3_scale(middle.vector, size),
                         .along = along.vector,
                         .wings = {left.vector, right.vector},
                         .outward = {along.scalar, left.scalar, right.scalar},
                         .half_length = middle.scalar * size};
}

LANE_INLINE ridge_lanes read_ridges_of_b(const screen_frame *frame, const void *const *sketches) {
    const ridge_lanes own = read_ridges(sketches, frame->size_b);
    return (ridge_lanes){.middle = lanes_into_a(frame, lane3_sub(own.middle, frame->centre)),
                         .along = lanes_into_a(frame, own.along),
                         .wings = {lanes_into_a(frame, own.wings[0]), lanes_into_a(frame, own.wings[1])},
                         .outward = lanes_into_a(frame, own.outward),
                         .half_length = own.half_length};
}

/* What does not depend on the sign of two ridges' normal. */
typedef struct crossing_lanes {
    lane sine, overshoot;
    lane rounding; /* of the overshoot and the depth, which is large where the ridges are almost parallel */
} crossing_lanes;

/* `slope` is times the sine. */
LANE_INLINE screening screen_crossing(const screen_frame *frame, crossing_lanes crossing, lane depth,
                                      lane slope) {
    lane distance = lane_max(-depth, lane_of(0.5) * (depth + frame->depth_max));
    lane far = lane_max(distance, crossing.overshoot) - (crossing.rounding + frame->depth_max);
    lane averted =
        lane_fma(slope - frame->slope_per_depth * frame->depth_max, frame->lever, -frame->rounding);

    lane deepest = depth + crossing.rounding;
    lane beside = crossing.overshoot - crossing.rounding - lane_of(SOLID_OVERHANG_MAX) * deepest;
    lane averted_now =
        lane_fma(slope - frame->slope_per_depth * deepest * crossing.sine, frame->lever, -frame->rounding);
    return (screening){lane_max(far, averted), lane_max(lane_max(-deepest, beside), averted_now)};
}

/* Rounding may choose the other normal than the probe does, so both are tried. */
LANE_INLINE screening screen_ridges(const screen_frame *frame, const ridge_lanes *a, const ridge_lanes *b) {
    lane3 apart = lane3_sub(b->middle, a->middle);
    lane3 across = lane3_cross(a->along, b->along);
    lane squared_sine = lane3_dot(across, across);
    lane sine = lane_sqrt(squared_sine);
    lane per_sine = lane_of(1) / (sine + lane_of(1e-12));
    lane3 sideways = lane3_cross(across, apart);
    lane past_a = lane_fma(-a->half_length, squared_sine, lane_size(lane3_dot(sideways, b->along)));
    lane past_b = lane_fma(-b->half_length, squared_sine, lane_size(lane3_dot(sideways, a->along)));
    const crossing_lanes crossing = {sine, lane_max(past_a, past_b) * per_sine, frame->rounding * per_sine};

    lane high = -lane3_dot(across, b->outward);
    lane low = high;
    for (int k = 0; k < 2; k++) {
        lane of_a = -lane3_dot(across, a->wings[k]);
        lane of_b = lane3_dot(across, b->wings[k]);
        high = lane_max(high, lane_max(of_a, of_b));
        low = lane_min(low, lane_min(of_a, of_b));
    }
    lane depth = lane3_dot(across, apart) * per_sine;
    const screening one = screen_crossing(frame, crossing, depth, high);
    const screening other = screen_crossing(frame, crossing, -depth, -low);
    return (screening){lane_min(one.slack, other.slack), lane_min(one.clearance, other.clearance)};
}

/* Takes the sketches of a's and of b's features, in matches of one kind. */
LANE_INLINE screening screen_pack(const screen_frame *frame, match_kind kind, const void *const *of_a,
                                  const void *const *of_b) {
    if (kind == RIDGE_ON_RIDGE) {
        const ridge_lanes a = read_ridges(of_a, frame->size_a);
        const ridge_lanes b = read_ridges_of_b(frame, of_b);
        return screen_ridges(frame, &a, &b);
    }
    bool facet_of_b = kind == CORNER_ON_FACET;
    const corner_lanes corner =
        read_corners(facet_of_b ? of_a : of_b, facet_of_b ? frame->size_a : frame->size_b);
    const facet_lanes facet = read_facets(frame, facet_of_b ? of_b : of_a, facet_of_b);
    return screen_corners(frame, &corner, &facet);
}
