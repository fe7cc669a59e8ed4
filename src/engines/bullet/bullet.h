/* Hard contact: Bullet's contact dynamics. */
#pragma once

#include "engine/engine.h"

extern const clv_engine_type clv_bullet_engine;
