/* A round column of loose material, and the grid on which it slumps. */
#pragma once

#include "engines/heightfield/field.h"
#include "model/world.h"
#include "state/grid.h"

/* A field with its scales. The axis is at the south-west corner of cell (cells / 2, cells / 2). */
typedef struct clv_slump {
    clv_tiled_field field;
    double cell;      /* m */
    double quantum;   /* m of height */
    double tolerance; /* the share by which a slope at rest may exceed the threshold */
    int refinements;  /* halvings of the cell that are still to come */
    int final_cells;
} clv_slump;

/* Rest is this share above the threshold. */
#define CLV_REST_TOLERANCE 0.001

double clv_slump_runout(double radius, double height, double slope);

/* The cells along a side of a grid that reaches to this run-out both ways, and their size. */
int clv_slump_cells(double runout, double flank_width, const clv_ca_options *options);
double clv_slump_cell(double runout, int cells);

/* Sizes the grid from the closed-form run-out and lays the column on it with its exact volume. */
bool clv_slump_create(double radius, double height, const clv_ca_options *options, int threads,
                      clv_slump *slump, clv_error *error);

static inline bool clv_slump_at_rest(const clv_slump *slump) {
    return slump->field.at_rest && slump->refinements == 0;
}

/* One sweep or, where a coarse grid has come to rest, a halving of the cell. Call it only until rest. */
bool clv_slump_step(clv_slump *slump, clv_error *error);
bool clv_slump_view(const clv_slump *slump, clv_grid *grid, clv_error *error);
