#include "report/portrait.h"

#include <stdlib.h>

#include "report/address.h"

/* ---- It is drawn at twice the size and averaged, which smooths the edges. */

enum { FINER = 2, WIDTH = FINER * CLV_PORTRAIT_WIDTH, HEIGHT = FINER * CLV_PORTRAIT_HEIGHT, MARGIN = 4 };

/* The viewer looks obliquely down on the grain's broadest side. */
static const clv_mat3 view = {{{0.96, -0.28, 0}, {0.224, 0.768, 0.6}, {-0.168, -0.576, 0.8}}};

static double scale_for(clv_vec3 point, double radius) {
    clv_vec3 seen = clv_mat3_apply(&view, point);
    return fmin((0.5 * CLV_PORTRAIT_WIDTH - MARGIN) / (fabs(seen.x) + radius),
                (0.5 * CLV_PORTRAIT_HEIGHT - MARGIN) / (fabs(seen.y) + radius));
}

double clv_portrait_scale(const clv_shape *solid) {
    double scale = INFINITY;
    for (size_t i = 0; i < solid->sphere_count; i++) {
        scale = fmin(scale, scale_for(solid->spheres[i].centre, solid->spheres[i].radius));
    }
    for (size_t i = 0; i < solid->mesh_count; i++) {
        for (size_t k = 0; k < solid->meshes[i].vertex_count; k++) {
            scale = fmin(scale, scale_for(solid->meshes[i].vertices[k], 0));
        }
    }
    return scale;
}

static void average(const clv_canvas *canvas, clv_portrait *portrait) {
    for (int row = 0; row < CLV_PORTRAIT_HEIGHT; row++) {
        for (int column = 0; column < CLV_PORTRAIT_WIDTH; column++) {
            int sum = 0;
            for (int i = 0; i < FINER * FINER; i++) {
                sum += canvas->pixels[(FINER * row + i / FINER) * WIDTH + FINER * column + i % FINER].tone;
            }
            portrait->tones[CLV_PORTRAIT_HEIGHT - 1 - row][column] = (unsigned char)(sum / (FINER * FINER));
        }
    }
}

bool clv_render_portrait(const clv_shape *solid, double scale, clv_portrait *portrait, clv_error *error) {
    clv_canvas canvas = {.width = WIDTH,
                         .height = HEIGHT,
                         .view = view,
                         .scale = FINER * scale,
                         .origin = {(WIDTH - 1) / 2.0, (HEIGHT - 1) / 2.0, 0}};
    if (!clv_canvas_allocate(&canvas, error)) {
        return false;
    }
    clv_canvas_grain(&canvas, solid, &(clv_grain){.size = 1, .orientation = CLV_NO_TURN});
    average(&canvas, portrait);
    free(canvas.pixels);
    return true;
}

enum { TONES = CLV_PORTRAIT_PAPER + 1, TINT_TONE = 165 };

/* From shadow through the tint to white, so that an edge's averaged tone blends into the paper. */
static void fill_palette(uint32_t tint, unsigned char palette[TONES][3]) {
    for (int channel = 0; channel < 3; channel++) {
        int full = (int)(tint >> (16 - 8 * channel) & 0xFF);
        int shadow = full / 5;
        for (int tone = 0; tone < TONES; tone++) {
            int darker = shadow + (full - shadow) * tone / TINT_TONE;
            int lighter = full + (255 - full) * (tone - TINT_TONE) / (CLV_PORTRAIT_PAPER - TINT_TONE);
            palette[tone][channel] = (unsigned char)(tone < TINT_TONE ? darker : lighter);
        }
    }
}

bool clv_append_portrait_address(const clv_portrait *portrait, uint32_t tint, clv_text *text,
                                 clv_error *error) {
    clv_indexed_image image = {CLV_PORTRAIT_WIDTH, CLV_PORTRAIT_HEIGHT, .pixels = &portrait->tones[0][0]};
    fill_palette(tint, image.palette);
    return clv_append_png_address(&image, text, error);
}
