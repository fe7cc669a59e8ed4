/* The DEM in an archive.
 *
 * What decides the order of a sum is stored with the physical state: the order of the bodies and of the
 * blocks, and where everything was at the last rebuild. The candidate pairs are then found again. */
#pragma once

#include "engine/engine.h"
#include "engines/dem/state.h"

bool clv_dem_save(const void *engine, clv_archive *archive, clv_error *error);
bool clv_dem_load(void *engine, const clv_past *past, clv_archive *archive, clv_error *error);

/* The history of every block's candidate pairs. In loading, the candidate pairs must be there. */
bool clv_dem_store_contacts(const dem_state *dem, clv_archive *archive);
