/* The figures of a report that has at least one grain. */
#pragma once

#include "report/plot.h"
#include "state/grain_report.h"

bool clv_draw_grading(const clv_grain_report *report, clv_text *svg, clv_error *error);
bool clv_draw_zingg(const clv_grain_report *report, clv_text *svg, clv_error *error);

/* The Zingg diagram without any grains. */
clv_plot clv_zingg_plot(void);

/* The points of the grading, as grains.sieve reads them. */
bool clv_tabulate_grading(const clv_grain_report *report, clv_text *csv, clv_error *error);
