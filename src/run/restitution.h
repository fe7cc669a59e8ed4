/* The restitution that an engine really gives. */
#pragma once

#include "engine/engine.h"

/* Throws grains of the world's shapes, of the mean size and of this material, in many attitudes at a plane of
 * the same material, as fast as if they had fallen four sizes. The world's time step must be set. Gives the
 * median, or NaN if most impacts never ended. */
bool clv_measure_restitution(const clv_engine_type *type, const clv_world *world, uint32_t material,
                             double *restitution, clv_error *error);
