/* The grains of one seed: the same for every engine and every shape representation. */
#pragma once

#include "model/model.h"

/* The grains that stages draw, in their order and with their ids. They have no positions yet. */
typedef struct clv_population {
    clv_grain *grains;
    size_t count;
} clv_population;

bool clv_population_draw(const clv_model *model, uint64_t seed, clv_population *population, clv_error *error);
void clv_population_free(clv_population *population);

/* The largest gap between a source's sieve curve and that of the grains drawn from it, as a share of mass. */
double clv_population_sieve_gap(const clv_model *model, const clv_population *population);

/* How many of the poured grains come from one source. */
size_t clv_source_grain_count(const clv_model *model, size_t source);

/* How many fixed grains of this size cover a patch, and those of a stage. */
double clv_rough_count(const clv_patch *patch, double size);
void clv_lay_rough_floor(const clv_model *model, const clv_population *population, const clv_supply *supply,
                         uint64_t seed, clv_grain *grains);
