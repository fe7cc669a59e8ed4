/* Counter-based random numbers: draw n of a stream depends on the seed, the stream and n alone. */
#pragma once

#include <stdint.h>

#include "base/hash.h"
#include "base/vector.h"

typedef struct clv_random {
    uint64_t key;
    uint64_t counter;
} clv_random;

/* `purpose` and `index` keep streams apart, so that more draws for one use do not shift another. */
clv_random clv_random_stream(uint64_t seed, const char *purpose, uint64_t index);

static inline uint64_t clv_random_bits(clv_random *random) {
    return clv_hash_word(random->counter++, random->key);
}

/* From 0 to under 1. */
static inline double clv_random_share(clv_random *random) {
    return (double)(clv_random_bits(random) >> 11) * 0x1p-53;
}

uint64_t clv_random_below(clv_random *random, uint64_t limit);
double clv_random_between(clv_random *random, double low, double high);
double clv_random_normal(clv_random *random);
clv_vec3 clv_random_direction(clv_random *random);
clv_quat clv_random_turn(clv_random *random);
