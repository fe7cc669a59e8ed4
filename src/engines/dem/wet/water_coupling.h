/* Free water in a DEM run. The water plans once in every few of the DEM's steps, and its forces on grains and
 * walls are held in between. In a run without water `dem->water` is NULL, and each of these does nothing. */
#pragma once

#include "engine/engine.h"
#include "engines/dem/state.h"

bool clv_dem_start_water(dem_state *dem, clv_error *error);
void clv_dem_free_water(dem_state *dem);

/* Takes any action, and tells the water of those that concern it. */
bool clv_dem_apply_in_water(dem_state *dem, const clv_action *action, clv_error *error);

/* In place of clv_dem_step, and only in a run with water. */
bool clv_dem_step_in_water(dem_state *dem, clv_error *error);

bool clv_dem_view_water(const void *engine, clv_snapshot *snapshot, clv_error *error);

/* `past` is for loading only. */
bool clv_dem_store_water(const dem_state *dem, const clv_past *past, clv_archive *archive);
