/* Runs independent tasks side by side, while the calling thread reports on them. */
#pragma once

#include <stddef.h>

#include "base/progress.h"

typedef bool clv_task(void *context, size_t index, const clv_progress *progress, clv_error *error);

/* Tasks start in order of index. The first to fail gives the error, and stops those after it. Earlier ones
 * run to their ends, as they would have done one at a time. */
bool clv_run_in_parallel(clv_task *task, void *context, size_t count, int workers,
                         const clv_progress *progress, clv_error *error);
