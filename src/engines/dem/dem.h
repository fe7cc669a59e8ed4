/* Soft contact: the native discrete element method. */
#pragma once

#include "engine/engine.h"

extern const clv_engine_type clv_dem_engine;
