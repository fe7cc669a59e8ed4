/* results.json, which docs/results.md describes. */
#pragma once

#include "io/json.h"
#include "model/model.h"
#include "state/comparison.h"

enum { CLV_RESULTS_FORMAT = 1 };

/* What this build was made from. */
json_t *clv_versions_json(void);

/* An item of "runs", and one of "summary". */
json_t *clv_run_json(const clv_run_result *run);
json_t *clv_summary_json(const clv_summary *summary);

/* `failure` says why the comparison stopped early, or is NULL. */
json_t *clv_results_json(const clv_comparison *comparison, const clv_model *model, const char *failure);
