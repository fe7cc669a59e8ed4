/* All of a run under way, in an archive. Private to this room. */
#pragma once

#include "run/state.h"

/* Loads into a run that has just begun. */
bool clv_archive_run(clv_archive *archive, clv_simulation_run *run, clv_error *error);
