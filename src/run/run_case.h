/* Takes a case to its end, with progress and checkpoints on the way. */
#pragma once

#include "run/case.h"

/* `settled` may be NULL; otherwise the caller frees its grains. */
bool clv_run_case(const clv_case *spec, const clv_progress *progress, clv_run_result *result,
                  clv_settled *settled, clv_error *error);
