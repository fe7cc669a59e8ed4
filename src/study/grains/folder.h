/* The output folder of clv_grains. */
#pragma once

#include "study/grains/grain_report.h"
#include "study/install.h"
#include "study/results.h"

typedef enum clv_mesh_export { CLV_NO_MESHES, CLV_REPAIRED_MESHES, CLV_SYNTHETIC_MESHES } clv_mesh_export;

/* Takes the folder of the option "out", and refuses one that could not take the files. `paths` are the
 * inputs. */
bool clv_open_grains_folder(const clv_options *options, const char *const *paths, size_t path_count,
                            clv_mesh_export meshes, clv_output *output, clv_error *error);

/* Once the scans are read: spares each, and respells those that were given from the root. */
bool clv_register_scans(const char *const *paths, size_t path_count, clv_scan_set *set, clv_output *output,
                        clv_error *error);

/* Replaces what an earlier report wrote there, and adds a line to the results' table. */
bool clv_fill_grains_folder(const clv_grain_reporter *work, const clv_options *options, clv_output *output,
                            clv_mesh_export meshes, clv_results *results, clv_error *error);
