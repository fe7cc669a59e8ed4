/* A grain report as CSV and as JSON, and its clumps as a table. */
#pragma once

#include "state/grain_report.h"

void clv_write_grain_report_csv(const clv_grain_report *report, clv_text *csv);

/* What `colluvia grains --json` prints. docs/grains.md gives the fields. */
bool clv_write_grain_report_json(const clv_grain_report *report, clv_text *text, clv_error *error);

/* For grains.source. The report must be fitted. */
bool clv_tabulate_clumps(const clv_grain_report *report, clv_text *csv, clv_error *error);

typedef struct clv_grain_name {
    char string[208];
} clv_grain_name;

/* The grain's number and then its file's name, so that no two are alike. It can stand as a file name. */
clv_grain_name clv_numbered_name(const clv_grain_report *report, size_t grain);
