/* Water that comes and goes. */
#pragma once

#include "water/state.h"

/* What the outlets give in one step. */
bool clv_water_pour(clv_water *water, const clv_water_surroundings *around, clv_error *error);

/* Empties the particles that are in a drain or have fallen past everything, and sums the density again. They
 * keep their places in the list, and their neighbours. */
bool clv_water_drain(clv_water *water, const clv_water_surroundings *around, clv_error *error);

/* ---- Water that is put in place all at once. */

/* Fills the pores and the open space of a region that hold no water yet. */
bool clv_water_flood(clv_water *water, const clv_region *region, const clv_water_surroundings *around,
                     clv_error *error);
