/* Finds the pairs of balls that overlap, at a cost that depends neither on how far apart the balls lie nor
 * on how much their sizes differ. To find near pairs, add half the margin to every radius. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

typedef struct clv_ball {
    clv_vec3 centre; /* finite */
    double radius;   /* above 0 */
} clv_ball;

typedef struct clv_pair {
    uint32_t a, b;
} clv_pair;

/* Start it as {0}. It keeps its memory from one search to the next. */
typedef struct clv_pair_search {
    bool rough; /* saves time by leaving in pairs of ghosts, and some that do not overlap */
    clv_pair *pairs;
    size_t pair_count, pair_capacity;
    struct clv_cell_grid *grid;
    clv_ball *parted;
    size_t parted_capacity;
} clv_pair_search;

/* Lists each overlapping pair once, in an order that depends on the input alone. The balls from `own_count`
 * on are ghosts: a pair of two of them is left out. Fails where the balls lie so deep inside each other
 * that the list would grow with the square of their number. */
bool clv_find_pairs(clv_pair_search *search, const clv_ball *balls, size_t count, size_t own_count,
                    clv_error *error);

/* The same without the pairs of two fixed balls, which cost nothing however deeply they overlap. */
bool clv_find_free_pairs(clv_pair_search *search, const clv_ball *balls, const bool *fixed, size_t count,
                         size_t own_count, clv_error *error);

void clv_pair_search_free(clv_pair_search *search);
