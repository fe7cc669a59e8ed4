/* How the automaton goes through a stage `run`. */
#pragma once

#include "engine/engine.h"

/* A column without a clock runs to rest, whatever the stage says. */
clv_schedule clv_schedule_sweeps(size_t steps, const clv_grid *surface);

/* On ground, or under a rule with a clock, the stage's own wait holds. `dt` is 0 without a clock. */
clv_schedule clv_schedule_wait(const clv_wait *wait, double dt, size_t steps, const clv_grid *surface);
