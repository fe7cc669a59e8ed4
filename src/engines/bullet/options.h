/* Bullet's keys, and what follows from them for a run and for its reader. */
#pragma once

#include "engine/engine.h"

bool clv_bullet_read_keys(clv_model *model, clv_error *error);
void clv_bullet_refine(clv_refinement refinement, clv_world *world, clv_material *materials);
clv_contact_traits clv_bullet_contact_traits(const clv_world *world);

const char *clv_bullet_blow_up_advice(const clv_world *world);
void clv_bullet_notes(const clv_model *model, bool has_grains, clv_notes *notes);
const char *clv_bullet_variant(const clv_model *model);
