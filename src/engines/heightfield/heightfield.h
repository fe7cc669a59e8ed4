/* A cellular automaton on a heightfield. */
#pragma once

#include "engine/engine.h"
#include "engines/heightfield/ground/view.h"

extern const clv_engine_type clv_ca_engine;

/* Refuses an engine that has no real ground. */
bool clv_ca_view_ground(const void *engine, clv_ground_view *view, clv_error *error);
