/* The report as part of a command that runs a scenario. */
#pragma once

#include "api/delivery.h"
#include "report/page/report.h"

/* Writes the report in a folder whose results are saved. A failure is only a warning, and gives false. */
bool clv_report_after_runs(clv_output *output, const clv_options *options);
