#include "model/model.h"

#include <stdlib.h>

void clv_model_destroy(clv_model *model) {
    if (!model) {
        return;
    }
    clv_settings_destroy(model->settings);
    clv_scan_set_free(&model->scans);
    free(model->specimen);
    free(model->specimen_orientations);
    clv_network_free(&model->network);
    clv_notes_free(&model->notes);
    clv_notes_free(&model->warnings);
    free(model);
}

bool clv_model_allows_shape(const clv_model *model, clv_shape_kind kind) {
    bool all_spheres = true;
    bool all_meshes = true;
    for (size_t i = 0; i < model->source_count; i++) {
        all_spheres = all_spheres && model->sources[i].kind == CLV_FROM_SPHERES;
        all_meshes = all_meshes && model->sources[i].kind == CLV_FROM_MESHES;
    }
    if (kind == CLV_SHAPE_SPHERE) {
        return true;
    }
    return kind == CLV_SHAPE_CLUMP || kind == CLV_SHAPE_HULL ? !all_spheres : all_meshes;
}

double clv_source_moment(const clv_model *model, const clv_source *source, int power) {
    if (source->unit == 0) {
        return clv_grading_moment(&source->grading, power);
    }
    double sum = 0;
    for (size_t i = 0; i < source->scan_count; i++) {
        sum += pow(model->scans.scans[source->first_scan + i].size * source->unit, power);
    }
    return sum / (double)source->scan_count;
}

double clv_model_moment(const clv_model *model, int power) {
    double sum = 0;
    if (model->specimen) {
        for (size_t i = 0; i < model->specimen_count; i++) {
            sum += pow(model->specimen[i].size, power);
        }
        return sum / (double)model->specimen_count;
    }
    for (size_t i = 0; i < model->source_count; i++) {
        sum += model->sources[i].number_share * clv_source_moment(model, &model->sources[i], power);
    }
    return sum;
}

void clv_blame_stage(const clv_model *model, const clv_stage *stage, clv_error *error) {
    clv_error_prefix(error, "%.*s: ", clv_operator_length(stage), stage->description);
    clv_blame_line(model->settings, stage->line, error);
}
