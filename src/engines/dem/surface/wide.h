/* Lanes of double precision, for depths that are far below the last digit of a float: four with AVX2, and
 * otherwise one. They take C's arithmetic operators, and are filled from rows of four doubles. */
#pragma once

#include <string.h>

#include "engines/dem/kernel/lanes.h"

#ifdef DEM_LANES_AVX2

enum { WIDE = 4 };

typedef double wide __attribute__((vector_size(32)));

/* The addresses of a member in each of WIDE items. */
#define WIDE_EACH(items, member)                                                                             \
    &(items)[0].member, &(items)[1].member, &(items)[2].member, &(items)[3].member

LANE_INLINE wide wide_of(double value) {
    return _mm256_set1_pd(value);
}

LANE_INLINE wide wide_fma(wide a, wide b, wide c) {
    return _mm256_fmadd_pd(a, b, c);
}

LANE_INLINE wide wide_sqrt(wide a) {
    return _mm256_sqrt_pd(a);
}

LANE_INLINE wide wide_min(wide a, wide b) {
    return _mm256_min_pd(a, b);
}

LANE_INLINE wide wide_max(wide a, wide b) {
    return _mm256_max_pd(a, b);
}

LANE_INLINE void wide_store_reals(real *values, wide a) {
    *(loose_half *)values = _mm256_cvtpd_ps(a);
}

LANE_INLINE wide wide_read_one(const double *const *values) {
    return (wide){*values[0], *values[1], *values[2], *values[3]};
}

LANE_INLINE void wide_write_one(double *const *values, wide a) {
    for (int k = 0; k < WIDE; k++) {
        *values[k] = a[k];
    }
}

LANE_INLINE void wide_read_rows(const void *const *rows, wide *columns) {
    for (int k = 0; k < 4; k += 2) {
        wide even = _mm256_loadu2_m128d((const double *)rows[2] + k, (const double *)rows[0] + k);
        wide odd = _mm256_loadu2_m128d((const double *)rows[3] + k, (const double *)rows[1] + k);
        columns[k] = _mm256_unpacklo_pd(even, odd);
        columns[k + 1] = _mm256_unpackhi_pd(even, odd);
    }
}

LANE_INLINE void wide_write_rows(void *const *rows, const wide *columns) {
    for (int k = 0; k < 4; k += 2) {
        _mm256_storeu2_m128d((double *)rows[2] + k, (double *)rows[0] + k,
                             _mm256_unpacklo_pd(columns[k], columns[k + 1]));
        _mm256_storeu2_m128d((double *)rows[3] + k, (double *)rows[1] + k,
                             _mm256_unpackhi_pd(columns[k], columns[k + 1]));
    }
}

LANE_INLINE void wide_read_real_rows(const real *const *rows, wide *columns) {
    __m128 parts[4] = {_mm_loadu_ps(rows[0]), _mm_loadu_ps(rows[1]), _mm_loadu_ps(rows[2]),
                       _mm_loadu_ps(rows[3])};
    _MM_TRANSPOSE4_PS(parts[0], parts[1], parts[2], parts[3]);
    for (int k = 0; k < 4; k++) {
        columns[k] = _mm256_cvtps_pd(parts[k]);
    }
}

#else

enum { WIDE = 1 };

typedef double wide;

#define WIDE_EACH(items, member) &(items)[0].member

LANE_INLINE wide wide_of(double value) {
    return value;
}

LANE_INLINE wide wide_fma(wide a, wide b, wide c) {
    return a * b + c;
}

LANE_INLINE wide wide_sqrt(wide a) {
    return sqrt(a);
}

LANE_INLINE wide wide_min(wide a, wide b) {
    return a < b ? a : b;
}

LANE_INLINE wide wide_max(wide a, wide b) {
    return a > b ? a : b;
}

LANE_INLINE void wide_store_reals(real *values, wide a) {
    *values = a;
}

LANE_INLINE wide wide_read_one(const double *const *values) {
    return **values;
}

LANE_INLINE void wide_write_one(double *const *values, wide a) {
    **values = a;
}

LANE_INLINE void wide_read_rows(const void *const *rows, wide *columns) {
    memcpy(columns, rows[0], 4 * sizeof *columns);
}

LANE_INLINE void wide_write_rows(void *const *rows, const wide *columns) {
    memcpy(rows[0], columns, 4 * sizeof *columns);
}

LANE_INLINE void wide_read_real_rows(const real *const *rows, wide *columns) {
    memcpy(columns, rows[0], 4 * sizeof *columns);
}

#endif

typedef struct wide3 {
    wide x, y, z;
} wide3;

/* A vector and the number that follows it, or a quaternion. */
typedef struct wide4 {
    wide3 vector;
    wide scalar;
} wide4;

LANE_INLINE wide4 wide4_read(const void *const *rows) {
    wide columns[4];
    wide_read_rows(rows, columns);
    return (wide4){{columns[0], columns[1], columns[2]}, columns[3]};
}

LANE_INLINE wide4 wide4_read_reals(const real *const *rows) {
    wide columns[4];
    wide_read_real_rows(rows, columns);
    return (wide4){{columns[0], columns[1], columns[2]}, columns[3]};
}

LANE_INLINE wide4 wide_read_turns(const void *const *rows) {
    wide columns[4];
    wide_read_rows(rows, columns);
    return (wide4){{columns[1], columns[2], columns[3]}, columns[0]};
}

LANE_INLINE void wide4_write(void *const *rows, wide3 vector, wide scalar) {
    wide_write_rows(rows, (const wide[]){vector.x, vector.y, vector.z, scalar});
}

LANE_INLINE void wide_write_turns(void *const *rows, wide4 turn) {
    wide_write_rows(rows, (const wide[]){turn.scalar, turn.vector.x, turn.vector.y, turn.vector.z});
}

/* These take a member of WIDE items: a double, a clv_vec3 with the double after it, or a clv_quat. */
#define WIDE_READ(items, member) wide_read_one((const double *const[]){WIDE_EACH(items, member)})
#define WIDE_READ_ROW(items, member) wide4_read((const void *const[]){WIDE_EACH(items, member)})
#define WIDE_READ_TURN(items, member) wide_read_turns((const void *const[]){WIDE_EACH(items, member)})
#define WIDE_READ_REALS(items, member) wide4_read_reals((const real *const[]){WIDE_EACH(items, member)})
#define WIDE_WRITE(items, member, value) wide_write_one((double *const[]){WIDE_EACH(items, member)}, value)
#define WIDE_WRITE_ROW(items, member, vector, scalar)                                                        \
    wide4_write((void *const[]){WIDE_EACH(items, member)}, vector, scalar)
#define WIDE_WRITE_TURN(items, member, turn) wide_write_turns((void *const[]){WIDE_EACH(items, member)}, turn)

LANE_INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_INLINE wide3 wide3_scale(wide3 a, wide factor) {
    return (wide3){a.x * factor, a.y * factor, a.z * factor};
}

LANE_INLINE wide3 wide3_add_scaled(wide3 a, wide3 b, wide factor) {
    return (wide3){wide_fma(b.x, factor, a.x), wide_fma(b.y, factor, a.y), wide_fma(b.z, factor, a.z)};
}

LANE_INLINE wide wide3_dot(wide3 a, wide3 b) {
    return wide_fma(a.x, b.x, wide_fma(a.y, b.y, a.z * b.z));
}

LANE_INLINE wide wide3_length(wide3 a) {
    return wide_sqrt(wide3_dot(a, a));
}

LANE_INLINE wide3 wide3_cross(wide3 a, wide3 b) {
    return (wide3){wide_fma(a.y, b.z, -(a.z * b.y)), wide_fma(a.z, b.x, -(a.x * b.z)),
                   wide_fma(a.x, b.y, -(a.y * b.x))};
}

/* The turn b followed by a. */
LANE_INLINE wide4 wide_compose(wide4 a, wide4 b) {
    wide3 vector = wide3_add_scaled(wide3_cross(a.vector, b.vector), b.vector, a.scalar);
    return (wide4){wide3_add_scaled(vector, a.vector, b.scalar),
                   wide_fma(a.scalar, b.scalar, -wide3_dot(a.vector, b.vector))};
}

/* A quaternion and its negative are the same turn. */
LANE_INLINE wide4 wide_inverse(wide4 turn) {
    return (wide4){turn.vector, -turn.scalar};
}

/* Half the way that the turn moves a point. */
LANE_INLINE wide3 wide_half_swing(wide4 turn, wide3 point) {
    return wide3_cross(turn.vector, wide3_add_scaled(wide3_cross(turn.vector, point), point, turn.scalar));
}

LANE_INLINE wide3 wide_rotate(wide4 turn, wide3 point) {
    return wide3_add_scaled(point, wide_half_swing(turn, point), wide_of(2));
}
