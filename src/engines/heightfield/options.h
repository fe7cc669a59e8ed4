/* The automaton's keys, and what follows from them for a run and for its reader. */
#pragma once

#include "engine/engine.h"

bool clv_ca_read_keys(clv_model *model, clv_error *error);
void clv_ca_refine(clv_refinement refinement, clv_world *world, clv_material *materials);
void clv_ca_set_angle(clv_world *world, double angle_deg);
void clv_ca_shrink(clv_world *world);
void clv_ca_notes(const clv_model *model, bool has_grains, clv_notes *notes);
