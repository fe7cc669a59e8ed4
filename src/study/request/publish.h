/* Puts finished results in the place of earlier ones. */
#pragma once

#include "study/install.h"
#include "study/request/request.h"

#define CLV_RESULTS_FILE "results.json"
#define CLV_CALIBRATED_FILE "calibrated.yaml"

/* Refuses, before any run, a folder that could not take the results: those that every study of this kind
 * writes, and `further`, which may be NULL and is as for clv_output_check_room. Unless `may_replace`, earlier
 * results are refused too. */
bool clv_check_publishable(const clv_study_request *request, const char *const *further, bool may_replace,
                           clv_error *error);

/* Installs what is staged in the request's output. The folders of `kept_runs`, which may be NULL and is in
 * byte order, stay. Then it writes the report, and appends to `table` where all that went. */
bool clv_publish(clv_study_request *request, const clv_notes *kept_runs, const char *files, clv_text *table,
                 clv_error *error);
