/* A small shaded picture of a solid in the grain frame, always from the same side. */
#pragma once

#include "base/text.h"
#include "report/canvas.h"

enum { CLV_PORTRAIT_WIDTH = 300, CLV_PORTRAIT_HEIGHT = 220, CLV_PORTRAIT_PAPER = CLV_PAPER };

/* From 0, the deepest shadow, to the paper; in rows from the top. */
typedef struct clv_portrait {
    unsigned char tones[CLV_PORTRAIT_HEIGHT][CLV_PORTRAIT_WIDTH];
} clv_portrait;

/* The most pixels per unit of length at which all of the solid shows. */
double clv_portrait_scale(const clv_shape *solid);

bool clv_render_portrait(const clv_shape *solid, double scale, clv_portrait *portrait, clv_error *error);

/* ---- A portrait as a picture in a page. */

/* Appends a "data:" address that holds the portrait as a PNG. `tint`, as 0xRRGGBB, colours the middle tones.
 */
bool clv_append_portrait_address(const clv_portrait *portrait, uint32_t tint, clv_text *text,
                                 clv_error *error);
