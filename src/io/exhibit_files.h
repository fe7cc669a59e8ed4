/* A run's further tables and grids in its folder, and exhibits.json, which lists and describes them. */
#pragma once

#include "base/file.h"
#include "state/exhibit.h"

/* Writes nothing where there are none. */
bool clv_save_exhibits(const clv_exhibits *exhibits, const char *folder, clv_error *error);

/* The descriptions without their data: `row_count` says how many rows each table's file should have. A folder
 * without a list has none. Free them whatever the outcome. */
bool clv_read_exhibit_list(const char *folder, clv_exhibits *exhibits, clv_error *error);

bool clv_exhibit_path(const char *folder, const clv_exhibit *exhibit, clv_path *path, clv_error *error);
