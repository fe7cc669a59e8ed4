/* A run's further tables and grids in its folder, and exhibits.json, which lists and describes them. */
#pragma once

#include "base/file.h"
#include "state/dataset.h"

/* Writes nothing where there are none. */
bool clv_save_datasets(const clv_datasets *datasets, const char *folder, clv_error *error);

/* The descriptions without their data: `row_count` says how many rows each table's file should have. A folder
 * without a list has none. Free them whatever the outcome. */
bool clv_read_dataset_list(const char *folder, clv_datasets *datasets, clv_error *error);

bool clv_dataset_path(const char *folder, const clv_dataset *dataset, clv_path *path, clv_error *error);
