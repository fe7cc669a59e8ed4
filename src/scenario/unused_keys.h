/* Names the given keys of grains, materials and files that the built model has no use for. The keys of an
 * experiment, of water and of an engine are named where they are read, and what depends on the engines that
 * run is in study/notes.c. */
#pragma once

#include "model/model.h"

void clv_name_unused_keys(clv_model *model);
