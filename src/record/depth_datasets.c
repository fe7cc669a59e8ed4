#include "record/depth_datasets.h"

#include <stdlib.h>

#include "measure/depth.h"
#include "measure/section.h"

// clang-format off
#define BY_DEPTH .y = {.title = "Depth at the start", .unit = "m"}, .upright = true
#define COLUMNS(value, label) {.name = "depth_m"}, {value, label, CLV_TRACE_LINE}, {.name = "grains"}
static const clv_dataset displacement = {"displacement-by-depth",
    "The mean distance of the grains from where they started, against their depth then.",
    BY_DEPTH, .x = {.title = "Displacement", .unit = "m"},
    .columns = {COLUMNS("displacement_m", "Displacement"), {.name = "dx_m"}, {.name = "dy_m"}, {.name = "dz_m"}}};
static const clv_dataset wetness = {"water-by-depth",
    "The water content at the end, against the grains' depth at the start.",
    BY_DEPTH, .x = {.title = "Water content"}, .columns = {COLUMNS("water_content", "Water content")}};
static const clv_dataset damage = {"broken-bonds-by-depth",
    "The share of the bonds that have broken, against the grains' depth at the start.",
    BY_DEPTH, .x = {.title = "Share of bonds broken"}, .columns = {COLUMNS("broken_share", "Broken")}};

#define SECTION_AXES .x = {.title = "x", .unit = "m"}, .y = {.title = "z", .unit = "m"}
static const clv_dataset sections[] = {
    [CLV_SECTION_WATER_CONTENT] = {"water-section", "The water content at the end, as a mean along y.",
        SECTION_AXES, .scale = {.title = "Water content"}},
    [CLV_SECTION_BROKEN_SHARE] = {"broken-bonds-section",
        "The share of the grains' bonds that have broken, at the end, as a mean along y.",
        SECTION_AXES, .scale = {.title = "Share of bonds broken"}},
};
// clang-format on

static bool add_section(clv_datasets *datasets, const clv_world *world, const clv_snapshot *grains,
                        clv_section_kind kind, clv_error *error) {
    clv_grid grid;
    bool ok = clv_measure_section(grains, kind, world->size_mean, &grid, error) &&
              (!grid.heights || clv_add_map_dataset(datasets, &sections[kind], &grid, error));
    clv_grid_free(&grid);
    return ok;
}

static bool add_table(clv_datasets *datasets, const clv_dataset *description,
                      const clv_depth_profile *profile, clv_error *error) {
    clv_dataset *table = clv_add_table_dataset(datasets, description, error);
    bool ok = table != NULL;
    for (const clv_depth_band *band = profile->bands; ok && band < profile->bands + profile->count; band++) {
        const clv_vec3 moved = band->displacement;
        double value = description == &displacement ? band->distance
                       : description == &wetness    ? band->water_content
                                                    : band->broken_share;
        ok = band->grains == 0 ||
             clv_dataset_add_row(
                 table, (const double[]){band->depth, value, band->grains, moved.x, moved.y, moved.z}, error);
    }
    return ok;
}

bool clv_add_depth_datasets(const clv_model *model, const clv_engine *engine,
                            const clv_displacement *displacements, clv_datasets *datasets, clv_error *error) {
    const clv_world *world = engine->world;
    const clv_wet_soil *soil = &world->soil;
    if (!clv_soil_is_cohesive(soil) && model->layer_count == 0) {
        return true;
    }
    clv_depth_profile profile = {0};
    clv_snapshot grains = {0}; /* a large sample lacks their counts of bonds */
    bool ok = clv_engine_copy_grains(engine, &grains, error) &&
              clv_measure_depths(&grains, displacements, world->size_mean, &profile, error) &&
              add_table(datasets, &displacement, &profile, error) &&
              (!clv_soil_is_wet(soil) ||
               (add_table(datasets, &wetness, &profile, error) &&
                add_section(datasets, world, &grains, CLV_SECTION_WATER_CONTENT, error))) &&
              (!soil->bonded || (add_table(datasets, &damage, &profile, error) &&
                                 add_section(datasets, world, &grains, CLV_SECTION_BROKEN_SHARE, error)));
    free(profile.bands);
    clv_snapshot_free(&grains);
    return ok;
}
