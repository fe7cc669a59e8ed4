/* A large run's bodies are far from the processor, and moving them is all waiting, while their contacts are
 * all arithmetic. So the loops over contacts ask, a few lines at a time, for the memory that the step needs
 * next. */
#pragma once

#include "engines/dem/kernel/pass.h"

enum { FETCHED_SPANS = 6, FETCHED_AT_ONCE = 4 * CACHE_LINE };

typedef struct fetch_span {
    const char *start;
    size_t size;
} fetch_span;

typedef struct fetch_queue {
    fetch_span now, later[FETCHED_SPANS];
    size_t taken;
} fetch_queue;

LANE_INLINE void fetch_lines(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
}

static inline fetch_span rows_of_block(const void *table, size_t row_size, const dem_block *block) {
    return (fetch_span){(const char *)table + row_size * block->first, row_size * block->count};
}

LANE_INLINE void fetch_some(fetch_queue *queue) {
    if (queue->now.size >= FETCHED_AT_ONCE) {
        for (size_t at = 0; at < FETCHED_AT_ONCE; at += CACHE_LINE) {
            __builtin_prefetch(queue->now.start + at, 0, 2);
        }
        queue->now = (fetch_span){queue->now.start + FETCHED_AT_ONCE, queue->now.size - FETCHED_AT_ONCE};
    } else if (queue->taken < FETCHED_SPANS) {
        queue->now = queue->later[queue->taken++];
    }
}

/* Contacts read these rows in no order. Reading them in order first turns many waits into one stream. */
static void read_through(fetch_span rows) {
    for (size_t at = 0; at < rows.size; at += CACHE_LINE) {
        (void)((const volatile char *)rows.start)[at];
    }
}
