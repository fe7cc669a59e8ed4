/* A grid as a picture in a plot's frame. */
#pragma once

#include "report/plot.h"
#include "state/dataset.h"

/* `plot` points into the rest, and into the dataset. */
typedef struct clv_map {
    clv_plot plot;
    clv_text address;
    clv_plot_key keys[CLV_CLASSES_MAX];
    const clv_dataset *dataset;
} clv_map;

/* Cells without data are white. The caller frees `address`, whatever the outcome. */
bool clv_paint_map(const clv_dataset *dataset, clv_map *map, clv_error *error);

clv_plot_axis clv_axis_of_dataset(const clv_dataset_axis *axis);
