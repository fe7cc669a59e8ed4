/* The one way in which a loop is shared among threads. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Does the items from `first` up to `end`. `thread` is 0 on the calling thread, and under the loop's
 * `threads` on any other. No two threads have the same number. */
typedef void clv_range_task(void *context, size_t first, size_t end, int thread);

/* Runs the task on `count` items in chunks of `chunk`, and returns when all are done. It uses up to `threads`
 * threads and may use one alone, as it does inside another loop's task: so a result must not depend on which
 * thread takes a chunk, and no chunk may wait for another. */
void clv_parallel_for(size_t count, size_t chunk, int threads, clv_range_task *task, void *context);

#ifdef __cplusplus
}
#endif
