/* The command line that repeats a study from its resolved scenario. */
#pragma once

#include "api/commission.h"

/* It is given in the output folder, so the inputs must be known to the relocation. */
void clv_write_command(const clv_commission *commission, clv_text *command);
