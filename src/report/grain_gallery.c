#include "report/grain_report.h"

#include "base/each.h"
#include "base/file.h"
#include "base/plain_text.h"
#include "report/portrait.h"

enum {
    ROWS = 8,
    COLUMNS = 1 + CLV_FITTED_KIND_COUNT,
    PICTURE_WIDTH = CLV_PORTRAIT_WIDTH * 3 / 5,
    PICTURE_HEIGHT = CLV_PORTRAIT_HEIGHT * 3 / 5,
    COLUMN_WIDTH = PICTURE_WIDTH + 16,
    LINE = 14,
    ROW_HEIGHT = PICTURE_HEIGHT + 5 * LINE + 6,
    MARGIN = 20,
    TOP = 92,
    WIDTH = 2 * MARGIN + COLUMNS * COLUMN_WIDTH,
};

/* Stone for the scan, and lightened colours of Okabe and Ito for the shape representations. */
static const uint32_t tints[COLUMNS] = {0xB5ADA0, 0x6FB3DE, 0xE8B04E, 0x5FBC9E, 0xD48FB5};

typedef struct gallery_page {
    const clv_grain_report *report;
    size_t first, count;
    clv_text pictures[ROWS][COLUMNS]; /* empty where the grain has no such shape representation */
} gallery_page;

size_t clv_grain_gallery_pages(const clv_grain_report *report) {
    return (report->set.count + ROWS - 1) / ROWS;
}

/* The pictures of a row share one scale. */
static bool render_row(void *context, size_t row, clv_error *error) {
    gallery_page *page = context;
    clv_scan scan = page->report->set.scans[page->first + row];
    const clv_shape whole = {
        .spheres = scan.spheres, .sphere_count = scan.sphere_count, .meshes = &scan.surface, .mesh_count = 1};
    const clv_shape *solids[COLUMNS] = {&whole};
    double scale = clv_portrait_scale(&whole);
    for (size_t i = 1; i < COLUMNS; i++) {
        solids[i] = clv_fitted_shape(page->report, page->first + row, clv_fitted_kinds[i - 1]);
        scale = solids[i] ? fmin(scale, clv_portrait_scale(solids[i])) : scale;
    }
    for (size_t i = 0; i < COLUMNS; i++) {
        clv_portrait portrait;
        if (solids[i] &&
            !(clv_render_portrait(solids[i], scale, &portrait, error) &&
              clv_append_portrait_address(&portrait, tints[i], &page->pictures[row][i], error))) {
            return false;
        }
    }
    return true;
}

static int middle_of(size_t column) {
    return MARGIN + (int)column * COLUMN_WIDTH + COLUMN_WIDTH / 2;
}

/* The caller ends the element. */
static void open_caption(clv_text *svg, size_t column, int line) {
    clv_text_printf(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">", middle_of(column),
                    PICTURE_HEIGHT + (2 + line) * LINE + 6);
}

static void caption_scan(const clv_grain_report *report, size_t index, clv_text *svg) {
    const clv_reported_grain *grain = &report->grains[index];
    const clv_scan *scan = &report->set.scans[index];
    open_caption(svg, 0, 0);
    clv_text_printf(svg, "%zu %s%s</text>\n", scan->sphere_count + scan->surface.triangle_count,
                    scan->sphere_count ? "spheres" : "triangles", scan->repairs.count ? ", repaired" : "");
    open_caption(svg, 0, 1);
    clv_text_printf(svg, "%s, %.3g ", clv_zingg_names[grain->form.zingg], grain->size / report->unit);
    clv_append_xml(svg, report->unit_name);
    clv_text_printf(svg, "%s</text>\n", report->unit_assumed ? " (unit assumed)" : "");
    open_caption(svg, 0, 2);
    clv_text_printf(svg, "convexity %.2f, roundness %.2f</text>\n", grain->form.convexity,
                    grain->form.roundness);
}

static void caption_fitted_shape(const clv_shape *shape, size_t column, clv_text *svg) {
    open_caption(svg, column, 0);
    clv_text_printf(svg, "%s</text>\n", clv_make_up_of(shape).string);
    open_caption(svg, column, 1);
    clv_text_printf(svg, "surface %.1f%% rms, %.1f%% max</text>\n", 100 * shape->fit.surface_rms,
                    100 * shape->fit.surface_max);
    open_caption(svg, column, 2);
    clv_text_printf(svg, "volume %.1f%%, inertia %.1f%%</text>\n", 100 * fabs(shape->fit.volume),
                    100 * shape->fit.inertia);
}

static void draw_row(const gallery_page *page, size_t row, clv_text *svg) {
    size_t grain = page->first + row;
    clv_text_printf(svg,
                    "<g transform=\"translate(0 %d)\">\n<path d=\"M%d 0H%d\" stroke=\"#ddd\"/>\n"
                    "<text x=\"%d\" y=\"%d\" font-size=\"12\" font-weight=\"bold\" fill=\"#222\">%zu. ",
                    TOP + (int)row * ROW_HEIGHT, MARGIN, WIDTH - MARGIN, MARGIN, LINE + 2, grain + 1);
    clv_append_xml(svg, clv_base_name(page->report->set.scans[grain].file));
    clv_text_printf(svg, "</text>\n");
    caption_scan(page->report, grain, svg);
    for (size_t column = 0; column < COLUMNS; column++) {
        const clv_text *picture = &page->pictures[row][column];
        if (picture->length == 0) {
            continue;
        }
        clv_text_printf(svg, "<image x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" xlink:href=\"%s\"/>\n",
                        middle_of(column) - PICTURE_WIDTH / 2, LINE + 7, PICTURE_WIDTH, PICTURE_HEIGHT,
                        clv_text_string(picture));
        if (column > 0) {
            caption_fitted_shape(clv_fitted_shape(page->report, grain, clv_fitted_kinds[column - 1]), column,
                                 svg);
        }
    }
    clv_text_printf(svg, "</g>\n");
}

static void draw_page(const gallery_page *page, clv_text *svg) {
    int height = TOP + (int)page->count * ROW_HEIGHT + MARGIN / 2;
    clv_text_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" "
        "font-size=\"11\" fill=\"#555\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH, height, WIDTH, height);
    clv_text_printf(
        svg,
        "<text x=\"%d\" y=\"32\" font-size=\"17\" fill=\"#222\">Grains %zu to %zu of %zu, and their "
        "shape representations</text>\n<text x=\"%d\" y=\"52\">Each row has its own scale. The percentages "
        "are "
        "errors, and surface distances are over the grain's size.</text>\n",
        MARGIN, page->first + 1, page->first + page->count, page->report->set.count, MARGIN);
    for (size_t column = 0; column < COLUMNS; column++) {
        clv_text_printf(
            svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" font-size=\"14\" fill=\"#222\">%s</text>\n",
            middle_of(column), TOP - 8,
            column ? clv_shape_kind_names[clv_fitted_kinds[column - 1]] : "grain");
    }
    for (size_t row = 0; row < page->count; row++) {
        draw_row(page, row, svg);
    }
    clv_text_printf(svg, "</svg>\n");
}

bool clv_draw_grain_gallery(const clv_grain_report *report, size_t page, int threads, clv_text *svg,
                            clv_error *error) {
    size_t left = report->set.count - page * ROWS;
    gallery_page drawn = {.report = report, .first = page * ROWS, .count = left < ROWS ? left : ROWS};
    clv_tasks rows = {.count = drawn.count, .perform = render_row, .context = &drawn};
    bool ok = clv_perform_each(&rows, threads, NULL, error);
    if (ok) {
        draw_page(&drawn, svg);
    }
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            clv_text_free(&drawn.pictures[row][column]);
        }
    }
    return ok && clv_text_check(svg, error);
}
