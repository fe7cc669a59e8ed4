/* The kernels on four lanes, for any processor. */
#include "shim/kernels/kernels.h"

namespace clv {
namespace {

constexpr int WIDTH = 4;
using Lanes = float __attribute__((vector_size(16), may_alias));
using Indices = int32_t __attribute__((vector_size(16)));

Lanes multiply_add(Lanes a, Lanes b, Lanes c) {
    return a * b + c;
}

Lanes maximum(Lanes a, Lanes b) {
    return a > b ? a : b;
}

Lanes square_root(Lanes a) {
    return Lanes{__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])};
}

/* A bit for each lane in which a comparison holds. */
unsigned bits_of(Indices holds) {
    const Indices bits = holds & Indices{1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

int highest_lane(Lanes a) {
    int best = 0;
    for (int i = 1; i < WIDTH; i++) {
        best = a[i] > a[best] ? i : best;
    }
    return best;
}

Lanes zip_low(Lanes a, Lanes b) {
    return Lanes{a[0], b[0], a[1], b[1]};
}

Lanes zip_high(Lanes a, Lanes b) {
    return Lanes{a[2], b[2], a[3], b[3]};
}

Lanes low_pairs(Lanes a, Lanes b) {
    return Lanes{a[0], a[1], b[0], b[1]};
}

Lanes high_pairs(Lanes a, Lanes b) {
    return Lanes{a[2], a[3], b[2], b[3]};
}

template <class Record> Lanes load_row(const Record *records, const int32_t *index, size_t offset) {
    return *reinterpret_cast<const Lanes *>(reinterpret_cast<const char *>(records + *index) + offset);
}

void add_row(DeltaVelocity *changes, const int32_t *slot, Lanes move, Lanes turn) {
    *reinterpret_cast<Lanes *>(&changes[*slot].move) += move;
    *reinterpret_cast<Lanes *>(&changes[*slot].turn) += turn;
}

} // namespace
} // namespace clv

#include "shim/kernels/table.h"

const clv::Kernels clv::portable_kernels = KERNELS;
