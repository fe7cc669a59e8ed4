/* What the automaton takes, approximates and refuses, whatever its state. */
#pragma once

#include "engine/engine.h"

bool clv_check_ca_options(const clv_world *world, clv_error *error);

/* Its `check` and `check_action` as an engine. The second's world may be NULL. */
bool clv_check_ca(const clv_world *world, clv_notes *approximations, clv_error *error);
clv_support_check clv_check_ca_action(const clv_world *world, const clv_action *action);
clv_support_check clv_check_ca_stage(const clv_model *model, const clv_stage *stage, const clv_gauge *gauge);
