#include "base/machine.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clv_wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double clv_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

bool clv_use_avx2(void) {
    const char *portable = getenv("COLLUVIA_PORTABLE");
    if (portable && strcmp(portable, "1") == 0) {
        return false;
    }
#ifdef CLV_HAVE_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}
