#include "engines/dem/options.h"

static bool given(const clv_model *model, clv_key key) {
    return clv_setting(model->settings, key)->given;
}

bool clv_dem_read_keys(clv_model *model, clv_error *error) {
    model->engine_options.dem = (clv_dem_options){
        .law = (clv_dem_law)clv_setting(model->settings, CLV_KEY_DEM_LAW)->word,
        .stiffness = clv_setting(model->settings, CLV_KEY_DEM_STIFFNESS)->number,
        .repulsion = clv_setting(model->settings, CLV_KEY_DEM_REPULSION)->number,
    };
    bool linear = model->engine_options.dem.law == CLV_LAW_LINEAR;
    bool ronkko = model->engine_options.dem.law == CLV_LAW_RONKKO;
    if (linear && !given(model, CLV_KEY_DEM_STIFFNESS)) {
        return clv_refuse_key(model->settings, 0, CLV_KEY_DEM_LAW, error,
                              "the linear law needs dem.stiffness, in N/m");
    }
    if (!linear && given(model, CLV_KEY_DEM_STIFFNESS)) {
        clv_note_no_effect(&model->warnings, "dem.stiffness", ": %s",
                           ronkko ? "the ronkko law takes dem.repulsion"
                                  : "the Hertz law takes material.young");
    }
    if (!ronkko && clv_is_changed(model->settings, CLV_KEY_DEM_REPULSION)) {
        clv_note_no_effect(&model->warnings, "dem.repulsion", " without dem.law: ronkko");
    }
    if (given(model, CLV_KEY_CLUMP_TOLERANCE) && clv_is_changed(model->settings, CLV_KEY_DEM_SPHERES)) {
        clv_note_no_effect(&model->warnings, "dem.spheres",
                           ": grains.clump_tolerance sets the number of spheres");
    }
    return true;
}

void clv_dem_refine(clv_refinement refinement, clv_world *world, clv_material *materials) {
    const double factor = refinement == CLV_TEN_TIMES_THE_STIFFNESS ? 10 : 1;
    for (size_t i = 0; i < world->material_count; i++) {
        materials[i].young *= factor;
    }
    world->soil.bond_young *= factor;
    world->dem.stiffness *= factor;
    world->dem.repulsion *= factor;
    world->dt /= sqrt(factor);
}

clv_contact_traits clv_dem_contact_traits(const clv_world *world) {
    bool is_ronkko = world->dem.law == CLV_LAW_RONKKO;
    return (clv_contact_traits){.interpenetrating = is_ronkko, .frictionless = is_ronkko};
}

const char *clv_dem_blow_up_advice(const clv_world *world) {
    (void)world;
    return ", or stiffen grains that are too soft for their load";
}

void clv_dem_describe_stiffness(const clv_model *model, clv_text *text) {
    const clv_dem_options *options = &model->engine_options.dem;
    double young = model->materials[CLV_FIRST_GRAIN_MATERIAL].young;
    bool mixed = false;
    for (size_t i = 0; i < model->source_count; i++) {
        mixed = mixed || model->materials[CLV_FIRST_GRAIN_MATERIAL + i].young != young;
    }
    if (options->law == CLV_LAW_LINEAR) {
        clv_text_printf(text, "%g N/m", options->stiffness);
    } else if (options->law == CLV_LAW_RONKKO) {
        clv_text_printf(text, "%g /s^2", options->repulsion);
    } else if (mixed) {
        clv_text_printf(text, "by source");
    } else {
        clv_text_printf(text, "%g %s", young >= 1e9 ? young / 1e9 : young / 1e6,
                        young >= 1e9 ? "GPa" : "MPa");
    }
}
