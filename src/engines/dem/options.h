/* The DEM's keys, and what follows from them for a run and for its reader. */
#pragma once

#include "engine/engine.h"

bool clv_dem_read_keys(clv_model *model, clv_error *error);
void clv_dem_refine(clv_refinement refinement, clv_world *world, clv_material *materials);
clv_contact_traits clv_dem_contact_traits(const clv_world *world);

const char *clv_dem_blow_up_advice(const clv_world *world);
void clv_dem_describe_stiffness(const clv_model *model, clv_text *text);
