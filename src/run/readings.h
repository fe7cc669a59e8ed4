/* What a caller may read of a run between two stretches. Reading disturbs nothing. */
#pragma once

#include "run/state.h"

/* Views of the engine, each taken when it is first needed. Start it as {0}. */
typedef struct clv_readings {
    clv_snapshot seen;
    unsigned fresh; /* a bit for each view; clear it whenever the engine changes */
} clv_readings;

bool clv_read_gauge(clv_simulation_run *run, const char *name, double *number, clv_error *error);

/* `values` may be NULL. */
typedef struct clv_array {
    double *values;
    size_t capacity;
    size_t rows, columns;
} clv_array;

bool clv_read_array(clv_simulation_run *run, clv_readings *readings, const char *name, clv_array *array,
                    clv_error *error);

/* As the last stage `measure` would. On failure there is nothing to free. */
bool clv_read_heap(clv_simulation_run *run, clv_readings *readings, clv_heap *heap, clv_error *error);
