/* The mean of a result as a curve over one key, by local quadratic regression, and where it meets a target.
 */
#pragma once

#include <stdbool.h>

#include "base/statistics.h"

enum { CLV_FEWEST_LEVELS = 4 };

/* The runs at one value of the key. `place` runs from 0 to 1 over the range. */
typedef struct clv_level {
    double x, place;
    clv_sample y;
} clv_level;

/* In order of place. No level is empty. */
typedef struct clv_curve {
    clv_level *levels;
    size_t count;
} clv_curve;

typedef struct clv_local_fit {
    double mean;
    double variance; /* of that mean */
    double scatter;  /* the standard deviation of one run */
    double freedom;  /* of both */
} clv_local_fit;

/* Passes over a y that is not finite. `levels` must have room for one more. */
void clv_curve_add(clv_curve *curve, double x, double place, double y);

/* The two functions after this one need it to be true. */
bool clv_curve_can_be_fitted(const clv_curve *curve);

clv_local_fit clv_curve_at(const clv_curve *curve, double place);

/* Whether the levels differ by more than their scatter explains, at 1%. */
bool clv_curve_varies(const clv_curve *curve);

/* The chance that Fisher's F exceeds `ratio`. The square of Student's t is an F with `above` = 1. */
double clv_fisher_tail(double ratio, double above, double below);

/* Where the curve cannot be told from a target. Every position below is a `place` of the curve. */

typedef struct clv_target {
    double y, ci95;
    bool one_heap; /* it also scatters as one run does */
    bool exact;    /* the levels have no scatter: nothing is assumed of the curve between them */
} clv_target;

typedef struct clv_crossing {
    bool met;        /* somewhere, the curve may equal the target */
    double from, to; /* all such places lie between these */
    double best;
    int sides[2]; /* at the first level and the last: -1 below the target, 1 above it, 0 in doubt */
    int changes;  /* how often the curve goes from plainly one side to plainly the other */
} clv_crossing;

clv_crossing clv_find_crossing(const clv_curve *curve, const clv_target *target);
