/* An output folder, as the options of a command ask for it. */
#pragma once

#include "api/options.h"
#include "io/output.h"

/* Refuses a folder that could not take `names`, or that holds an earlier `part` without "overwrite". */
bool clv_check_deliverable(const clv_output *output, const char *const *names, clv_part part,
                           const clv_options *options, clv_error *error);

/* Installs what is staged, and passes on the warnings. */
bool clv_deliver(clv_output *output, const clv_delivery *delivery, const clv_options *options,
                 clv_error *error);
