#include "report/map.h"

#include <string.h>

#include "base/memory.h"
#include "report/address.h"
#include "report/plot_marks.h"

enum { PIXELS_MAX = 2048, NO_DATA = CLV_PALETTE_SIZE - 1, SIDE = 380, WIDE_SIDE = 820, SIDE_MIN = 40 };

/* ColorBrewer's RdBu. */
static const unsigned red_to_blue[CLV_RAMP_STEPS] = {0xB2182B, 0xD6604D, 0xF4A582, 0xFDDBC7,
                                                     0xD1E5F0, 0x92C5DE, 0x4393C3, 0x2166AC};
enum { UNCHANGED = CLV_RAMP_STEPS, UNCHANGED_GREY = 0xEEEEEE };

clv_plot_axis clv_axis_of_dataset(const clv_dataset_axis *axis) {
    return (clv_plot_axis){
        .title = axis->title, .unit = axis->unit[0] ? axis->unit : NULL, .logarithmic = axis->logarithmic};
}

static clv_plot_axis side_of(const clv_dataset_axis *given, const char *title, double from, double length) {
    clv_plot_axis axis = given->title[0] ? clv_axis_of_dataset(given) : (clv_plot_axis){title, .unit = "m"};
    axis.logarithmic = false;
    axis.min = from;
    axis.max = from + length;
    return axis;
}

static clv_plot_axis ramp_of(const clv_dataset *dataset) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < dataset->grid.columns * dataset->grid.rows; i++) {
        low = fmin(low, dataset->grid.heights[i]);
        high = fmax(high, dataset->grid.heights[i]);
    }
    clv_plot_axis ramp = clv_axis_of_dataset(&dataset->scale);
    ramp.logarithmic = ramp.logarithmic && !dataset->diverging && low > 0 && isfinite(low);
    ramp.max = dataset->diverging ? fmax(high, -low) : high;
    ramp.min = dataset->diverging ? -ramp.max : low;
    if (!dataset->diverging && low > 0 && high - low < 1e-9 * high && isfinite(low)) {
        ramp.min = 0; /* or an even field would show its rounding as a pattern */
        ramp.logarithmic = false;
    } else if (!(ramp.min < ramp.max)) {
        ramp.min = isfinite(low) ? low - dataset->diverging : 0;
        ramp.max = ramp.min + 1 + dataset->diverging;
    }
    return ramp;
}

static unsigned char entry_of(const clv_map *map, size_t classes, double value) {
    if (classes > 0) {
        return value >= 0 && value < (double)classes ? (unsigned char)value : NO_DATA;
    }
    if (isnan(value)) {
        return NO_DATA;
    }
    const clv_plot_axis *ramp = &map->plot.ramp;
    double share = ramp->logarithmic ? log(value / ramp->min) / log(ramp->max / ramp->min)
                                     : (value - ramp->min) / (ramp->max - ramp->min);
    return map->dataset->diverging && value == 0 ? UNCHANGED : (unsigned char)clv_ramp_step(share);
}

static void fill_palette(const clv_map *map, size_t classes, unsigned char palette[CLV_PALETTE_SIZE][3]) {
    memset(palette, 255, CLV_PALETTE_SIZE * sizeof *palette);
    for (size_t entry = 0; entry <= UNCHANGED; entry++) {
        unsigned colour = entry < classes     ? map->dataset->classes[entry].colour
                          : entry < UNCHANGED ? map->plot.ramp_colours[entry]
                                              : UNCHANGED_GREY;
        for (int channel = 0; channel < 3; channel++) {
            palette[entry][channel] = (unsigned char)(colour >> (16 - 8 * channel));
        }
    }
}

/* A small grid is magnified, because viewers blur what they enlarge, and a large one is sampled. */
static bool encode(clv_map *map, size_t classes, clv_error *error) {
    const clv_grid *grid = &map->dataset->grid;
    double longest = (double)(grid->columns > grid->rows ? grid->columns : grid->rows);
    double zoom = longest > PIXELS_MAX ? PIXELS_MAX / longest : ceil(2 * SIDE / longest);
    size_t width = (size_t)ceil(zoom * (double)grid->columns),
           height = (size_t)ceil(zoom * (double)grid->rows);
    unsigned char *pixels = clv_allocate(width, height, error);
    if (!pixels) {
        return false;
    }
    for (size_t y = 0; y < height; y++) {
        const double *row = grid->heights + (2 * y + 1) * grid->rows / (2 * height) * grid->columns;
        for (size_t x = 0; x < width; x++) {
            pixels[(height - 1 - y) * width + x] =
                entry_of(map, classes, row[(2 * x + 1) * grid->columns / (2 * width)]);
        }
    }
    clv_indexed_image image = {.width = (int)width, .height = (int)height, .pixels = pixels};
    fill_palette(map, classes, image.palette);
    bool ok = clv_append_png_address(&image, &map->address, error);
    free(pixels);
    return ok;
}

static void draw_backdrop(const void *subject, const clv_frame *frame, clv_text *svg) {
    const clv_map *map = subject;
    const clv_grid *grid = &map->dataset->grid;
    double left = clv_place_on(&frame->x, grid->west), bottom = clv_place_on(&frame->y, grid->south);
    double right = clv_place_on(&frame->x, grid->west + (double)grid->columns * grid->cell);
    double top = clv_place_on(&frame->y, grid->south + (double)grid->rows * grid->cell);
    clv_text_printf(
        svg,
        "<image x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" preserveAspectRatio=\"none\" "
        "xlink:href=\"%s\"/>\n",
        left, top, right - left, bottom - top, clv_text_string(&map->address));
}

bool clv_paint_map(const clv_dataset *dataset, clv_map *map, clv_error *error) {
    const clv_grid *grid = &dataset->grid;
    double columns = (double)grid->columns, rows = (double)grid->rows;
    double per_cell = (columns > 2 * rows ? WIDE_SIDE : SIDE) / fmax(columns, rows);
    double width = fmax(columns * per_cell, SIDE_MIN), height = fmax(rows * per_cell, SIDE_MIN);
    *map = (clv_map){.dataset = dataset,
                     .plot = {.x = side_of(&dataset->x, "x", grid->west, width / per_cell * grid->cell),
                              .y = side_of(&dataset->y, "y", grid->south, height / per_cell * grid->cell),
                              .width = width,
                              .height = height,
                              .ramp_colours = dataset->diverging ? red_to_blue : clv_ramp,
                              .draw_backdrop = draw_backdrop,
                              .subject = map}};
    size_t classes = clv_dataset_class_count(dataset);
    for (size_t i = 0; i < classes; i++) {
        map->keys[i] = (clv_plot_key){dataset->classes[i].label, dataset->classes[i].colour};
    }
    map->plot.keys = map->keys;
    map->plot.key_count = classes;
    if (classes == 0) {
        map->plot.ramp = ramp_of(dataset);
    }
    return encode(map, classes, error);
}
