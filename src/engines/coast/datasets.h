/* The maps and tables that a coast leaves. */
#pragma once

#include "engines/coast/coast.h"

/* `map` shows land and sea at the end. With `every_map` it adds the maps that explain that one. */
bool clv_add_coast_datasets(const clv_coast *coast, const clv_grid *map, bool every_map,
                            clv_run_result *result, clv_error *error);
