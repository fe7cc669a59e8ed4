/* The one way in which a run samples its engine and changes it. */
#pragma once

#include "run/state.h"

/* Brings the engine's sample, gauges and motion up to date. It costs nothing while they are. */
bool clv_take_sample(clv_simulation_run *run, clv_error *error);

/* Also counts the grains, and tells the energy balance and the recorder. */
bool clv_apply_action(clv_simulation_run *run, const clv_action *action, clv_error *error);

/* Turns gravity towards +x, by an angle in degrees from the vertical. */
bool clv_lean_gravity(clv_simulation_run *run, double angle, clv_error *error);
