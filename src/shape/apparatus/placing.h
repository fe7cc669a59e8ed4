/* Gives grains positions in a region, and changes nothing else about them.
 *
 * Each grain counts as the sphere that holds it, so none overlaps another or leaves the region, whatever its
 * shape and however it is turned. Grains are taken in order until one finds no room: `placed` tells how many
 * did, and the positions of the rest mean nothing. A region without an end is refused. */
#pragma once

#include "base/random.h"
#include "shape/apparatus/region.h"
#include "shape/grain.h"

typedef struct clv_placing {
    clv_grain *grains;
    size_t count;
    const clv_shape *shapes;
    const clv_region *region;
    const clv_grain *present; /* already in the world, and kept clear of */
    size_t present_count;
    clv_random random; /* give each call a stream of its own */
    clv_vec3 period;   /* the length at which space repeats along each axis, or 0 */
} clv_placing;

typedef enum clv_lattice_kind {
    CLV_LATTICE_CUBIC,
    CLV_LATTICE_CLOSE /* triangular layers in hexagonal close packing */
} clv_lattice_kind;

typedef struct clv_lattice {
    clv_lattice_kind kind;
    double spacing; /* between neighbouring sites; 0 for the least that keeps the grains apart */
    double jitter;  /* the furthest that a grain is moved off its site, at random */
} clv_lattice;

/* Layer by layer from the bottom, centred in x and y. Refuses a spacing at which the grains could overlap. */
bool clv_place_on_lattice(const clv_placing *placing, clv_lattice lattice, size_t *placed, clv_error *error);

/* At random from the bottom up. Equal spheres take up about 0.44 of the space that they reach. */
bool clv_place_by_filling(const clv_placing *placing, size_t *placed, clv_error *error);

/* At random all over the region, as for rain: those that find no room can be offered again later. */
bool clv_place_by_scattering(const clv_placing *placing, size_t *placed, clv_error *error);
