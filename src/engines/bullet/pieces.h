/* Hands a shape to the shim as pieces: cores with a radius. */
#pragma once

#include "shape/shape.h"
#include "shim/adapter/shim.h"

bool clv_bullet_add_shape(clv_shim *shim, const clv_shape *shape, clv_error *error);
