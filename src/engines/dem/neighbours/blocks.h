/* The spatial decomposition into blocks. Recursive coordinate bisection gives each block an equal share of
 * the bodies, which are then moved in memory to lie together. Contact history migrates with them. The
 * number of blocks follows from the number of bodies, and never from that of the threads. */
#pragma once

#include "engines/dem/state.h"

/* Sorts all bodies into new blocks. Each is left with only the candidate pairs that touch, ready for a
 * rebuild. */
bool clv_dem_partition_blocks(dem_state *dem, clv_error *error);

/* Puts the dearest blocks first, so that threads finish together. */
void clv_dem_order_blocks(dem_state *dem);

void clv_dem_free_blocks(const dem_state *dem, dem_block *blocks, size_t count);

/* ---- Sharing the blocks among threads. */

int clv_dem_thread_count(const dem_state *dem, size_t block_count);

typedef bool dem_block_task(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error);

/* Runs the task on every block, in any order, and returns when all are done. */
bool clv_dem_for_blocks(const dem_state *dem, dem_block_task *task, clv_error *error);
