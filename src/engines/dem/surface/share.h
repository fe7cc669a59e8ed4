/* How the points of one pair act together, as a single contact. */
#pragma once

#include "engines/dem/surface/pair_frame.h"

enum { SURFACE_POINTS_MAX = 64, SURFACE_LOADED_MAX = 8 };

/* Points that are much nearer than this share of the smaller grain's size act as one. */
#define SURFACE_COUPLING_LENGTH 0.7

typedef struct surface_contact {
    surface_point points[SURFACE_POINTS_MAX];
    size_t count;
    double overlap;                           /* of the one point that would store the same energy */
    uint8_t predecessors[SURFACE_LOADED_MAX]; /* the point of the step before that each one follows */
} surface_contact;

/* Sets the overlap and the shares, and keeps only the points that carry load. There must be a point. */
void clv_share_load(surface_contact *contact, double size);
