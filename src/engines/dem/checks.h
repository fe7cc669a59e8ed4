/* What the DEM can run, and what it refuses. */
#pragma once

#include "engine/engine.h"

bool clv_dem_check_world(const clv_world *world, clv_error *error);
bool clv_dem_check(const clv_world *world, clv_notes *approximations, clv_error *error);
clv_support_check clv_dem_check_action(const clv_world *world, const clv_action *action);
