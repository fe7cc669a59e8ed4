/* The statistics of avalanches, as a run's figures and datasets. */
#pragma once

#include "engines/heightfield/ground/view.h"
#include "state/result.h"

bool clv_add_avalanche_datasets(const clv_ground_view *view, clv_run_result *result, clv_error *error);
