/* A measured heap as JSON. */
#pragma once

#include "base/file.h"
#include "io/json.h"
#include "state/observation.h"

#define CLV_SURFACE_JSON "surface.json"

/* Its form and its figures. */
json_t *clv_heap_json(const clv_heap *heap);

/* null for NULL. */
json_t *clv_observation_json(const clv_observation *observation);

/* surface.json says what a run's surface.asc cannot: the form of the heap and the size of its grains. */
bool clv_save_surface_json(const clv_heap *heap, const char *run_folder, clv_error *error);

clv_path clv_surface_json_path(const char *grid_path);

/* False, and no failure, where no such file of the same stem lies beside the grid. */
bool clv_read_surface_json(const char *grid_path, clv_heap_record *record);
