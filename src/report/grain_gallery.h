/* Pages that show each scan beside its shape representations. A page's size does not depend on the scans'
 * triangles. */
#pragma once

#include "state/grain_report.h"

size_t clv_grain_gallery_pages(const clv_grain_report *report);

/* The report must be fitted. Pages count from 0. */
bool clv_draw_grain_gallery(const clv_grain_report *report, size_t page, int threads, clv_text *svg,
                            clv_error *error);
