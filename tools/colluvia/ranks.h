/* The ranks of an MPI job. The first hands runs to the others as they come free, and takes its share. */
#pragma once

#include <stdbool.h>

#include "colluvia/colluvia.h"

typedef struct ranks ranks;

/* Gives no team unless a launcher started several ranks. A rank that does not lead serves the first, and
 * returns once that has left. Prints what is wrong. */
clv_status ranks_join(const char *command_name, ranks **team, bool *leads);

/* Without a team, the workers are this machine's processes. */
void ranks_delegate(ranks *team, clv_options *options);
void ranks_leave(ranks *team);
