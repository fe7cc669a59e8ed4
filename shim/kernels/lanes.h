/* Vectors in lanes. The file that includes this one first defines WIDTH, the types Lanes and Indices, and the
 * operations whose form depends on the processor. */
#pragma once

#include "shim/kernels/kernels.h"

namespace clv {
namespace {

#define CLV_INLINE inline __attribute__((always_inline))

CLV_INLINE Lanes load(const Column &column, int first) {
    return *reinterpret_cast<const Lanes *>(column.lane + first);
}

CLV_INLINE void store(Column &column, int first, Lanes value) {
    *reinterpret_cast<Lanes *>(column.lane + first) = value;
}

CLV_INLINE Lanes all(float value) {
    return value - Lanes{};
}

struct Triple {
    Lanes x, y, z;
};

CLV_INLINE Triple load(const Column (&columns)[3], int first) {
    return {load(columns[0], first), load(columns[1], first), load(columns[2], first)};
}

CLV_INLINE void store(Column (&columns)[3], int first, const Triple &value) {
    store(columns[0], first, value.x);
    store(columns[1], first, value.y);
    store(columns[2], first, value.z);
}

CLV_INLINE Triple operator-(const Triple &a, const Triple &b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

CLV_INLINE Triple operator*(const Triple &a, Lanes factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

CLV_INLINE Lanes dot(const Triple &a, const Triple &b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
}

CLV_INLINE Lanes add_dot(Lanes sum, const Triple &a, const Triple &b) {
    return multiply_add(a.x, b.x, multiply_add(a.y, b.y, multiply_add(a.z, b.z, sum)));
}

CLV_INLINE Triple cross(const Triple &a, const Triple &b) {
    return {multiply_add(a.y, b.z, -(a.z * b.y)), multiply_add(a.z, b.x, -(a.x * b.z)),
            multiply_add(a.x, b.y, -(a.y * b.x))};
}

CLV_INLINE Triple add_scaled(const Triple &sum, const Triple &a, Lanes factor) {
    return {multiply_add(a.x, factor, sum.x), multiply_add(a.y, factor, sum.y),
            multiply_add(a.z, factor, sum.z)};
}

struct Matrix {
    Triple x, y, z; /* the rows */

    CLV_INLINE Triple operator*(const Triple &v) const {
        return {dot(x, v), dot(y, v), dot(z, v)};
    }
};

struct QuadLanes {
    Triple vector;
    Lanes w;
};

/* Transposes the Quad at `offset` in each lane's record. */
template <class Record>
CLV_INLINE QuadLanes gather(const Record *records, const int32_t *indices, size_t offset) {
    Lanes rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = load_row(records, indices + i, offset);
    }
    const Lanes xy01 = zip_low(rows[0], rows[1]);
    const Lanes xy23 = zip_low(rows[2], rows[3]);
    const Lanes zw01 = zip_high(rows[0], rows[1]);
    const Lanes zw23 = zip_high(rows[2], rows[3]);
    return {{low_pairs(xy01, xy23), high_pairs(xy01, xy23), low_pairs(zw01, zw23)}, high_pairs(zw01, zw23)};
}

struct Transposed {
    Lanes rows[4];
};

/* The reverse of `gather`. The fourth numbers mean nothing. */
CLV_INLINE Transposed transpose(const Triple &value) {
    const Lanes xy01 = zip_low(value.x, value.y);
    const Lanes xy23 = zip_high(value.x, value.y);
    const Lanes z1 = zip_low(value.z, value.z);
    const Lanes z23 = zip_high(value.z, value.z);
    return {{low_pairs(xy01, value.z), high_pairs(xy01, z1), low_pairs(xy23, z23), high_pairs(xy23, z23)}};
}

} // namespace
} // namespace clv
