/* A report as a table for the terminal. */
#pragma once

#include "state/grain_report.h"

void clv_write_grain_report_table(const clv_grain_report *report, clv_text *text);
