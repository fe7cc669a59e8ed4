/* A heap from a file, for the commands that take one. */
#pragma once

#include "measure/observed/observe.h"
#include "study/options.h"

/* Reads and measures the file, whose bare lengths are in the option `unit`. Free the observation also on
 * failure. */
bool clv_observe_file(const char *path, const clv_options *options, clv_option unit, clv_geometry geometry,
                      clv_observation *observation, clv_error *error);
