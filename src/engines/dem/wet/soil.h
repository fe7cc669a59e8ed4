/* The soil's part in the life of a DEM run. Each of these does nothing in dry, loose soil. */
#pragma once

#include "engine/engine.h"
#include "engines/dem/state.h"

/* Also widens the history for bonds and bridges. */
void clv_dem_start_soil(dem_state *dem);
void clv_dem_free_soil(dem_state *dem);

bool clv_dem_reserve_soil(dem_state *dem, size_t count, clv_error *error);

/* For the body just appended. One that brings no water gets that of its material. */
void clv_dem_append_soil(dem_state *dem, const clv_grain *grain);

/* Before grains go. `id_orders` tells for each id order, and one more, how many before it stay. */
void clv_dem_remove_soil(dem_state *dem, const uint32_t *id_orders);

/* These two act on the grains whose centres are in the action's region. The second also serves dry soil. */
void clv_dem_set_water(dem_state *dem, const clv_action *action);
void clv_dem_set_layer(dem_state *dem, const clv_action *action);

void clv_dem_soil_activity(const dem_state *dem, clv_engine_gauges *activity);

/* Within the chunk of the bodies. In loading there is room for them. */
bool clv_dem_store_soil(dem_state *dem, clv_archive *archive);

/* Adds to grains that are in id order. */
void clv_dem_view_soil(const dem_state *dem, clv_grain *grains);

/* ---- Water spreads between grains that touch or are bonded or bridged. */

/* The longest time over which water may seep in one go; infinite where none does. */
double clv_dem_seepage_time(const clv_world *world);

/* Does the seepage that is due after a step. */
bool clv_dem_seep(const dem_state *dem, clv_error *error);
