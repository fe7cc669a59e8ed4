/* What `colluvia grains --json` prints. docs/grains.md gives the fields. */
#pragma once

#include "state/grain_report.h"

bool clv_write_grain_report_json(const clv_grain_report *report, clv_text *text, clv_error *error);
