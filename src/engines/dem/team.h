/* Sharing the blocks among threads. */
#pragma once

#include "engines/dem/state.h"

int clv_dem_team_size(const dem_state *dem, size_t block_count);

typedef bool dem_block_task(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error);

/* Runs the task on every block, in any order, and returns when all are done. */
bool clv_dem_for_blocks(const dem_state *dem, dem_block_task *task, clv_error *error);
