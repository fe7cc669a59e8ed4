#include "base/random.h"

#include <string.h>

clv_random clv_random_stream(uint64_t seed, const char *purpose, uint64_t index) {
    return (clv_random){.key = clv_hash_word(clv_hash_bytes(seed, purpose, strlen(purpose)), index)};
}

uint64_t clv_random_below(clv_random *random, uint64_t limit) {
    return clv_random_bits(random) % limit;
}

double clv_random_between(clv_random *random, double low, double high) {
    return low + (high - low) * clv_random_share(random);
}

/* Box and Muller's transform. */
double clv_random_normal(clv_random *random) {
    double radius = sqrt(-2 * log(1 - clv_random_between(random, 0, 1)));
    return radius * cos(clv_random_between(random, 0, 2 * M_PI));
}

clv_vec3 clv_random_direction(clv_random *random) {
    double z = clv_random_between(random, -1, 1);
    double bearing = clv_random_between(random, 0, 2 * M_PI);
    double across = sqrt(1 - z * z);
    return (clv_vec3){across * cos(bearing), across * sin(bearing), z};
}

clv_quat clv_random_turn(clv_random *random) {
    clv_quat turn;
    turn.w = clv_random_normal(random);
    turn.x = clv_random_normal(random);
    turn.y = clv_random_normal(random);
    turn.z = clv_random_normal(random);
    return clv_quat_normalise(turn);
}
