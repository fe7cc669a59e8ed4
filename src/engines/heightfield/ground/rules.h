/* One step of each rule on the ground (docs/heightfield.md). Each gives the quanta that it moved. */
#pragma once

#include "engines/heightfield/ground/ground.h"
#include "model/world.h"

double clv_sweep_isotropic(clv_ground *ground);
double clv_sweep_paper(clv_ground *ground, double transfer);
double clv_step_bcre(clv_ground *ground, const clv_ca_options *options);

/* The paper's z over the cell: as given, or by its equation (13) from BCRE's parameters. */
static inline double clv_paper_transfer(const clv_ca_options *options, double cell) {
    return options->transfer > 0 ? options->transfer
                                 : options->dt * options->speed * options->layer / (cell * cell);
}

static inline double clv_at_least(double value, double least) {
    return value > least ? value : least;
}

static inline double clv_at_most(double value, double most) {
    return value < most ? value : most;
}
