/* Puts a command's files and the report into an output folder, as the command's options ask. */
#pragma once

#include "io/output.h"
#include "report/page/report.h"
#include "study/options.h"

/* Refuses a folder that could not take `names`, or that holds an earlier `part` without "overwrite". */
bool clv_check_installable(const clv_output *output, const char *const *names, clv_part part,
                           const clv_options *options, clv_error *error);

/* Installs what is staged, and passes on the warnings. */
bool clv_install_output(clv_output *output, const clv_delivery *delivery, const clv_options *options,
                        clv_error *error);

/* Writes the report in a folder whose results are saved. A failure is only a warning, and gives false. */
bool clv_report_after_runs(clv_output *output, const clv_options *options);
