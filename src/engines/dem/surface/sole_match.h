/* Two convex grains mostly meet in one match, whose features are the outermost along its normal. If it has a
 * gap, that parts the whole grains. If it touches, parting the grains there also parts every other match, so
 * only a shallower one could carry load. None can be shallower while the point lies well within the features,
 * and both grains fall away steeply enough from them. Such a pair needs no list: this match is its sole one.
 */
#pragma once

#include "engines/dem/surface/pair.h"
#include "engines/dem/surface/probe.h"

/* The travel for which a match that touches stays the sole one, or at most 0 if it is not.
 *
 * Over a ridge, the way out by the next facet is shorter within the depth times the sharpness. Another match
 * that almost faces has at least half the slope by which this one is clear of facing. */
static inline double sole_travel(const surface_pair_frame *pair_frame, const surface_point *point) {
    if (pair_frame->wall || pair_frame->a->sharpness + pair_frame->b->sharpness == INFINITY) {
        return 0;
    }
    double per_depth = surface_max(surface_max(pair_frame->a->sharpness, pair_frame->b->sharpness),
                                   2 * pair_frame->slope_per_depth * pair_frame->lever);
    return (point->lasting - per_depth * point->depth) / (0.5 + per_depth);
}

/* Probes a pair's sole match, and returns whether it still is one. */
static inline bool probe_sole(surface_pair *pair, const surface_pair_frame *pair_frame,
                              surface_point *point) {
    surface_probe(pair_frame, pair->sole, point);
    pair->has_sole =
        point->depth > 0 ? sole_travel(pair_frame, point) > 0 : point->gap >= 0 && point->lasting > 0;
    return pair->has_sole;
}
