/* The maps and tables that a run on ground leaves. */
#pragma once

#include "engines/heightfield/ground/view.h"
#include "model/ground.h"
#include "state/result.h"

/* The surface and the avalanches, and with `every_map` the maps that explain them. */
bool clv_add_ground_datasets(const clv_ground_view *view, const clv_landscape *landscape, bool every_map,
                             clv_run_result *result, clv_error *error);

/* The statistics of the avalanches alone, as figures and datasets. */
bool clv_add_avalanche_datasets(const clv_ground_view *view, clv_run_result *result, clv_error *error);
