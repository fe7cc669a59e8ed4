#include "io/grain_report_files.h"

#include <stdio.h>

#include "base/file.h"
#include "base/plain_text.h"
#include "io/csv.h"
#include "io/json.h"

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

static json_t *with_figures(json_t *object, clv_named_figures figures) {
    for (const clv_named_figure *figure = figures.items; figure->name; figure++) {
        object = clv_json_set(object, figure->name, clv_json_number(figure->value));
    }
    return object;
}

static json_t *fitted_shapes_json(const clv_grain_report *report, size_t grain) {
    json_t *object = json_object();
    for (size_t i = 0; i < CLV_FITTED_KIND_COUNT; i++) {
        clv_shape_kind kind = clv_fitted_kinds[i];
        const clv_shape *shape = clv_fitted_shape(report, grain, kind);
        object = clv_json_set(object, clv_shape_kind_names[kind],
                              shape ? with_figures(json_object(), clv_fitted_shape_figures(kind, shape))
                                    : json_null());
    }
    return object;
}

static json_t *grain_json(const clv_grain_report *report, size_t index) {
    const clv_scan *scan = &report->set.scans[index];
    const clv_reported_grain *grain = &report->grains[index];
    clv_vec3 inertia = clv_reported_inertia(report, index);
    json_t *object = json_pack("{s:o}", "file", clv_json_string(scan->file));
    object = with_figures(object, clv_grain_figures(grain));
    object = clv_json_set(object, "zingg", json_string(clv_zingg_names[grain->form.zingg]));
    object = clv_json_set(object, "inertia_m5",
                          json_pack("[ooo]", clv_json_number(inertia.x), clv_json_number(inertia.y),
                                    clv_json_number(inertia.z)));
    object = clv_json_set(object, "repairs", clv_json_notes(&scan->repairs));
    return clv_grain_report_is_fitted(report)
               ? clv_json_set(object, "stand_ins", fitted_shapes_json(report, index))
               : object;
}

bool clv_write_grain_report_json(const clv_grain_report *report, clv_text *text, clv_error *error) {
    const clv_scan_set *set = &report->set;
    json_t *grains = json_array();
    for (size_t i = 0; i < set->count; i++) {
        grains = clv_json_append(grains, grain_json(report, i));
    }
    json_t *refused = json_array();
    for (size_t i = 0; i < set->refusal_count; i++) {
        refused =
            clv_json_append(refused, json_pack("{s:o,s:o}", "file", clv_json_string(set->refusals[i].file),
                                               "reason", clv_json_string(set->refusals[i].reason)));
    }
    return clv_json_write(json_pack("{s:i,s:b,s:o,s:o,s:o}", "format", 1, "unit_assumed",
                                    report->unit_assumed, "grains", grains, "refused", refused, "warnings",
                                    clv_json_notes(&set->warnings)),
                          text, error);
}
