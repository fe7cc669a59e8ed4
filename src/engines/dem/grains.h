/* Adding grains, and the memory that holds them. */
#pragma once

#include "engines/dem/state.h"

/* A rebuild must follow. */
bool clv_dem_add_grains(dem_state *dem, const clv_grain *grains, size_t count, clv_error *error);

/* Why the DEM cannot take it, to follow "grain 3 ", or NULL. */
const char *clv_dem_grain_fault(const clv_world *world, const clv_grain *grain);

/* Makes room for the motions, rotors and published rows of `count` bodies. */
bool clv_dem_reserve_motions(dem_state *dem, size_t count, clv_error *error);

/* Fills in those parts of a body's motion and rotor that follow from its size, mass and shape. */
void clv_dem_set_constants(const dem_state *dem, size_t place);

/* ---- Taking grains out of a run. */

/* The others keep their order, their blocks and their contacts' history. A rebuild must follow. */
bool clv_dem_remove_grains(dem_state *dem, const uint64_t *ids, size_t count, clv_error *error);
