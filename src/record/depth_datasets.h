/* The tables against depth and the sections of layered, wet and cemented soil. */
#pragma once

#include "engine/instance.h"
#include "state/dataset.h"
#include "state/record.h"

/* Adds nothing for any other soil. There is a displacement for each grain. */
bool clv_add_depth_datasets(const clv_model *model, const clv_engine *engine,
                            const clv_displacement *displacements, clv_datasets *datasets, clv_error *error);
