#include "engines/heightfield/ground/datasets.h"

static bool add_maps(const clv_ground_view *view, bool every_map, clv_datasets *datasets, clv_error *error) {
    static const clv_dataset surface = {"surface", "The ground at the end.",
                                        .scale = {"elevation", "m", false}};
    static const clv_dataset change = {"change",
                                       "Cut, below zero, and fill, against the ground as it was laid.",
                                       .scale = {"change of height", "m", false}, .diverging = true};
    static const clv_dataset loose = {"loose", "The loose material on the bed at the end.",
                                      .scale = {"thickness", "m", false}};
    return clv_add_map_dataset(datasets, &surface, &view->surface, error) &&
           (!every_map || (clv_add_map_dataset(datasets, &change, &view->change, error) &&
                           clv_add_map_dataset(datasets, &loose, &view->loose, error)));
}

bool clv_add_ground_datasets(const clv_ground_view *view, const clv_landscape *landscape, bool every_map,
                             clv_run_result *result, clv_error *error) {
    return clv_set_map_projection(&result->datasets, landscape->projection, error) &&
           add_maps(view, every_map, &result->datasets, error) &&
           (view->avalanche_count == 0 || clv_add_avalanche_datasets(view, result, error));
}
