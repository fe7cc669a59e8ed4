/* Whether mpirun or srun started this command as one of several ranks. */
#pragma once

#include "colluvia/colluvia.h"

typedef struct launch {
    long count; /* of ranks; at most 1 for a command on its own */
    long rank;
} launch;

launch find_launch(void);

/* Every rank calls it, and the first prints the reason. */
clv_status refuse_launch(launch found, const char *command_name, const char *reason);
