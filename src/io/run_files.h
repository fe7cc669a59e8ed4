/* The tables and grids of runs. A figure that is not known is an empty cell. */
#pragma once

#include "state/comparison.h"

#define CLV_SERIES_FILE "series.csv"
#define CLV_SURFACE_FILE "surface.asc"

void clv_write_runs_csv(const clv_comparison *comparison, clv_text *text);

/* Writes the files of a run into a folder that exists. */
bool clv_save_run_files(const clv_run_result *run, const char *folder, clv_error *error);
