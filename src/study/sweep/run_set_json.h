/* The results.json of a run set. docs/studies.md describes it. */
#pragma once

#include "io/json.h"
#include "study/sweep/run_set.h"

/* Sums the cases up by point, engine and shape. `failure` tells why some are missing, or is NULL.
 * `warnings` gets the same warnings as the JSON, with their subjects. */
json_t *clv_run_set_json(const clv_run_set *set, const char *title, const char *command, const char *failure,
                         clv_notes *warnings, clv_error *error);
