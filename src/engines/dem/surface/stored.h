/* The pairs of true surfaces in an archive. How far a pair has travelled decides when its features are next
 * looked at, and its held points stand in for them until then, so no listing can give these back. */
#pragma once

#include "base/archive.h"
#include "engines/dem/state.h"

bool clv_surface_store_lists(const dem_state *dem, clv_archive *archive);
