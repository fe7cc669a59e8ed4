/* What the computer offers. */
#pragma once

#include <stdbool.h>

/* Seconds from an arbitrary start; never goes back. */
double clv_wall_seconds(void);

/* The CPU time of this thread. */
double clv_thread_seconds(void);

/* Whether the *_avx2 kernels can run. COLLUVIA_PORTABLE=1 in the environment turns them off. */
bool clv_use_avx2(void);
