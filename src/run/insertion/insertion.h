/* Brings the grains of a stage into the engine. */
#pragma once

#include "run/state.h"

/* For a stage that takes no time, and for any in an engine without grains. */
bool clv_bring_at_once(clv_simulation_run *run, const clv_stage *stage, clv_error *error);

/* For a pour or a rain: the grains that are due between `time` into the stage and `time + interval`. */
bool clv_bring_due(clv_simulation_run *run, double time, double interval, clv_error *error);
