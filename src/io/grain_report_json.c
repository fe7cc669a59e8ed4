#include "io/grain_report_json.h"

#include "io/json.h"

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
