/* The isotropic rule as its equations read: every cell in turn, on one thread. It is the reference for the
 * engine's bits and the baseline for its speed. */
#pragma once

#include "engines/heightfield/field.h"

/* Relaxes the field's heights to rest in place, using nothing else of it but its size and limits. */
bool relax_plainly(clv_tiled_field *field, size_t *sweeps, clv_error *error);

uint64_t hash_of_heights(const clv_tiled_field *field);
