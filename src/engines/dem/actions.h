/* Carries out an action, and brings the neighbour list and the energy balance up to date with it. */
#pragma once

#include "engines/dem/state.h"

/* A refused action changes nothing. */
bool clv_dem_apply(dem_state *dem, const clv_action *action, clv_error *error);
