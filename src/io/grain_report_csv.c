#include "io/grain_report_csv.h"

#include <stdio.h>

#include "base/file.h"
#include "base/plain_text.h"
#include "io/csv.h"

static void append_names(clv_text *csv, const char *prefix, clv_named_figures figures) {
    for (const clv_named_figure *figure = figures.items; figure->name; figure++) {
        clv_text_printf(csv, ",%s%s%s", prefix, prefix[0] ? "_" : "", figure->name);
    }
}

static void append_values(clv_text *csv, clv_named_figures figures) {
    for (const clv_named_figure *figure = figures.items; figure->name; figure++) {
        clv_add_csv_cell(figure->value, 9, csv);
    }
}

static void append_repairs(clv_text *csv, const clv_notes *repairs) {
    clv_text joined = {0};
    for (size_t i = 0; i < repairs->count; i++) {
        clv_text_printf(&joined, "%s%s", i ? "; " : "", repairs->items[i]);
    }
    clv_append_csv(csv, clv_text_string(&joined));
    csv->incomplete = csv->incomplete || joined.incomplete;
    clv_text_free(&joined);
}

void clv_write_grain_report_csv(const clv_grain_report *report, clv_text *csv) {
    const clv_shape_kind *kinds = clv_fitted_kinds;
    size_t kind_count = clv_grain_report_is_fitted(report) ? CLV_FITTED_KIND_COUNT : 0;
    clv_text_printf(csv, "file");
    append_names(csv, "", clv_grain_figures(&(clv_reported_grain){0}));
    for (size_t k = 0; k < kind_count; k++) {
        append_names(csv, clv_shape_kind_names[kinds[k]], clv_fitted_shape_figures(kinds[k], NULL));
    }
    clv_text_printf(csv, ",zingg,inertia_1_m5,inertia_2_m5,inertia_3_m5,repairs\n");
    for (size_t i = 0; i < report->set.count; i++) {
        clv_append_csv(csv, report->set.scans[i].file);
        append_values(csv, clv_grain_figures(&report->grains[i]));
        for (size_t k = 0; k < kind_count; k++) {
            append_values(csv, clv_fitted_shape_figures(kinds[k], clv_fitted_shape(report, i, kinds[k])));
        }
        clv_vec3 inertia = clv_reported_inertia(report, i);
        clv_text_printf(csv, ",%s,%.9g,%.9g,%.9g,", clv_zingg_names[report->grains[i].form.zingg], inertia.x,
                        inertia.y, inertia.z);
        append_repairs(csv, &report->set.scans[i].repairs);
        clv_text_printf(csv, "\n");
    }
}

clv_grain_name clv_numbered_name(const clv_grain_report *report, size_t grain) {
    clv_grain_name name;
    snprintf(name.string, sizeof name.string, "%04zu_%.180s", grain + 1,
             clv_base_name(report->set.scans[grain].file));
    return name;
}

bool clv_tabulate_clumps(const clv_grain_report *report, clv_text *csv, clv_error *error) {
    clv_text_printf(csv, "shape,x (m),y (m),z (m),radius (m)\n");
    for (size_t i = 0; i < report->set.count; i++) {
        const clv_shape *clump = &report->fitted_shapes[CLV_SHAPE_CLUMP][i];
        double size = report->grains[i].size;
        clv_grain_name name = clv_numbered_name(report, i);
        for (const clv_sphere *sphere = clump->spheres; sphere < clump->spheres + clump->sphere_count;
             sphere++) {
            clv_vec3 centre = clv_scale(sphere->centre, size);
            clv_append_csv(csv, name.string);
            clv_text_printf(csv, ",%.9g,%.9g,%.9g,%.9g\n", centre.x, centre.y, centre.z,
                            sphere->radius * size);
        }
    }
    return clv_text_check(csv, error);
}
