/* What sweeps and calibrations share: a batch on the caller's workers, and its results. */
#pragma once

#include "api/commission.h"
#include "io/json.h"
#include "study/batch.h"

/* A copy of the commission's, with the defaults that suit hundreds of runs. */
clv_settings *clv_batch_settings(const clv_commission *commission, clv_error *error);

/* `settings` are those, and outlive the batch. */
clv_batch clv_batch_of(clv_commission *commission, const clv_settings *settings, const clv_points *points);

/* Adds the name of each case that can run. */
void clv_name_cases(const clv_batch *batch, clv_notes *names);

/* Makes results.json, and passes its first warnings on to the caller. `failure` may be NULL. */
json_t *clv_gather_batch(const clv_commission *commission, const clv_batch *batch, const char *title,
                         const char *failure, clv_error *error);

/* Takes the JSON. Fills the results' texts after what their table has already, and publishes them, with
 * `scenario` as the calibrated one unless it is NULL. */
bool clv_present_batch(clv_commission *commission, json_t *json, const clv_text *scenario,
                       clv_results *results, clv_error *error);
