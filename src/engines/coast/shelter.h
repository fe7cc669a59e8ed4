/* Pytel's local damping: the waves at a cell are the weaker, the more coast lies within a radius of it.
 *
 * That length is found in one of two ways. Counting takes every coast cell in the disc, by population counts
 * on the shore's rows of bits. The distance rule takes only those that a breadth-first walk along the coast
 * reaches within the disc, so that an island shelters no mainland. The walk never finds more than the count,
 * so it is made only where the count has not already settled that the cell erodes.
 *
 * A cell that withstood the last sweep withstands the next, unless the coast within its radius has changed.
 * So each tile of the map notes when that last happened, and a sweep tests only the cells of fresh tiles. */
#pragma once

#include "engines/coast/shore.h"

typedef struct clv_offset {
    int16_t x, y;
} clv_offset;

/* No checkpoint holds it: a new one has every cell tested again. */
typedef struct clv_shelters {
    clv_erosion erosion;
    int *half_widths;  /* of the disc, by the distance of a row from its middle */
    uint8_t *visited;  /* over the disc's square and a rim, by a walk along the coast */
    clv_offset *queue; /* of that walk */
    uint32_t
        *changed_at; /* for each tile: when the coast last changed within the radius of one of its cells */
    uint32_t now;    /* counts the sweeps that changed anything */
    size_t tiles_across;
} clv_shelters;

/* Replaces what was there. Free them whatever the outcome. */
bool clv_shelters_make(const clv_shore *shore, const clv_erosion *erosion, clv_shelters *shelters,
                       clv_error *error);
void clv_shelters_free(clv_shelters *shelters);

/* Whether the waves at a cell of the coast overcome this resistance. It is taken to have withstood them in
 * the last sweep, and goes on to do so unless the coast near it has changed since. */
bool clv_local_waves_overcome(clv_shelters *shelters, const clv_shore *shore, uint32_t cell,
                              double resistance);

/* The next sweep tests the coast near this cell. Call it once `now` has been advanced for the present one. */
void clv_shelters_mark_change(clv_shelters *shelters, const clv_shore *shore, uint32_t eroded);

/* Sapoval's force, where a coast of `length` stands for a straight one of `straight`. */
static inline double clv_damped_force(const clv_erosion *erosion, size_t length, size_t straight) {
    return erosion->force / (1 + erosion->damping * (double)length / (double)straight);
}
