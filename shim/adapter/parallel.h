/* Loops over threads whose results do not depend on how many there are. */
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <new>

#include "base/thread_pool.h"

namespace clv {

/* Runs task(0) to task(count - 1). An exception cannot cross the pool, so it is carried over by hand. */
template <class Task> void run_tasks(size_t count, int threads, const Task &task) {
    if (threads == 1 || count < 2) {
        for (size_t i = 0; i < count; i++) {
            task(i);
        }
        return;
    }
    struct Loop {
        const Task &task;
        std::atomic<bool> failed;
    } loop = {task, false};
    const auto run = [](void *context, size_t index, size_t, int) {
        Loop &running = *static_cast<Loop *>(context);
        try {
            running.task(index);
        } catch (...) {
            running.failed = true;
        }
    };
    clv_parallel_for(count, 1, threads, run, &loop);
    if (loop.failed) {
        throw std::bad_alloc();
    }
}

constexpr size_t BLOCK = 256;

inline size_t block_count(size_t items) {
    return (items + BLOCK - 1) / BLOCK;
}

/* Runs task(block, item) for every item, a block's in order and on one thread. */
template <class Task> void run_blocks(size_t items, int threads, const Task &task) {
    run_tasks(block_count(items), threads, [&](size_t block) {
        const size_t end = std::min(items, (block + 1) * BLOCK);
        for (size_t i = block * BLOCK; i < end; i++) {
            task(block, i);
        }
    });
}

} // namespace clv
