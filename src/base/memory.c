#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, LARGE_PAGE = 2 << 20 };

static void *checked(void *memory, size_t count, size_t size, clv_error *error) {
    if (!memory) {
        (void)clv_fail_for(CLV_CAUSE_NO_MEMORY, error, "out of memory (asked for %.0f MB)",
                           (double)count * (double)size / 1e6);
    }
    return memory;
}

void *clv_allocate(size_t count, size_t size, clv_error *error) {
    return checked(calloc(count ? count : 1, size), count, size, error);
}

void *clv_allocate_aligned(size_t count, size_t size, clv_error *error) {
    void *memory = NULL;
    if (count <= (SIZE_MAX - CACHE_LINE) / size) {
        size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
        memory = aligned_alloc(CACHE_LINE, bytes);
        if (memory) {
            memset(memory, 0, bytes);
        }
    }
    return checked(memory, count, size, error);
}

void *clv_allocate_paged(size_t count, size_t size, clv_error *error) {
    if (count > (SIZE_MAX - LARGE_PAGE) / size || count * size < LARGE_PAGE / 2) {
        return clv_allocate_aligned(count, size, error);
    }
    size_t bytes = (count * size / LARGE_PAGE + 1) * LARGE_PAGE;
    void *memory = aligned_alloc(LARGE_PAGE, bytes);
    if (memory) {
#ifdef MADV_HUGEPAGE
        (void)madvise(memory, bytes, MADV_HUGEPAGE); /* only a wish */
#endif
        memset(memory, 0, bytes);
    }
    return checked(memory, count, size, error);
}

void *clv_duplicate(const void *items, size_t count, size_t size, clv_error *error) {
    void *copy = clv_allocate(count, size, error);
    if (copy && count > 0) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

char *clv_duplicate_string(const char *string, clv_error *error) {
    return clv_duplicate(string, strlen(string) + 1, 1, error);
}

bool clv_reserve(void *array_address, size_t *capacity, size_t needed, size_t size, clv_error *error) {
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = *capacity + *capacity / 2 + 8;
    size_t count = needed > grown ? needed : grown;
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    array = checked(reallocarray(array, count, size), count, size, error);
    if (!array) {
        return false;
    }
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

bool clv_has_memory(size_t bytes) {
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}
