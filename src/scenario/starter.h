/* A scenario file to start from, in which comments explain the main keys. */
#pragma once

#include "model/settings.h"

/* The keys that were given stand, and the other main ones are comments. Paths are spelt from `folder`, where
 * the file is to lie; it is empty for the working folder. Stages, mixtures and arrays are refused. */
bool clv_write_starter(const clv_settings *settings, const char *folder, clv_text *yaml, clv_error *error);
