/* Finds what is within reach of each particle. Nothing is kept from one search to the next. */
#pragma once

#include "water/state.h"

/* Fills the scratch's balls, neighbours and clearances, for where everything will be after `ahead` seconds.
 */
bool clv_water_find_neighbours(clv_water *water, const clv_water_surroundings *around, double ahead,
                               clv_error *error);

void clv_water_free_scratch(water_scratch *scratch);

/* ---- The kernel's weight and slope for each neighbour, with the images in the walls. */

/* Completes neighbours that hold only the number of the other's ball. */
void clv_water_kernel_weights(const clv_water *water);
