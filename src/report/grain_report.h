/* What `colluvia grains` shows of a grain report. */
#pragma once

#include "report/plot.h"
#include "state/grain_report.h"

/* ---- A report as a table for the terminal. */

void clv_write_grain_report_table(const clv_grain_report *report, clv_text *text);

/* ---- The figures of a report that has at least one grain. */

bool clv_draw_grading(const clv_grain_report *report, clv_text *svg, clv_error *error);
bool clv_draw_zingg(const clv_grain_report *report, clv_text *svg, clv_error *error);

/* The Zingg diagram without any grains. */
clv_plot clv_zingg_plot(void);

/* The points of the grading, as grains.sieve reads them. */
bool clv_tabulate_grading(const clv_grain_report *report, clv_text *csv, clv_error *error);

/* ---- Pages that show each scan beside its shape representations. A page's size does not depend on the
 * scans' triangles. */

size_t clv_grain_gallery_pages(const clv_grain_report *report);

/* The report must be fitted. Pages count from 0. */
bool clv_draw_grain_gallery(const clv_grain_report *report, size_t page, int threads, clv_text *svg,
                            clv_error *error);
