/* Bullet's time step, and what it honours, approximates and refuses. */
#pragma once

#include "engine/engine.h"

double clv_bullet_step(const clv_world *world);
double clv_bullet_longest_step(const clv_world *world);

bool clv_bullet_check(const clv_world *world, clv_notes *approximations, clv_error *error);
clv_support_check clv_bullet_check_action(const clv_world *world, const clv_action *action);
