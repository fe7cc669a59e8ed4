#include "engines/dem/team.h"

#include "base/thread_pool.h"

int clv_dem_team_size(const dem_state *dem, size_t block_count) {
    return (size_t)dem->world->threads < block_count ? dem->world->threads : (int)block_count;
}

typedef struct block_loop {
    const dem_state *dem;
    dem_block_task *task;
} block_loop;

static void take_blocks(void *context, size_t first, size_t end, int thread) {
    const block_loop *loop = context;
    dem_workspace *work = &loop->dem->workspaces[thread];
    for (size_t i = first; i < end && !work->failed; i++) {
        work->failed = !loop->task(loop->dem, &loop->dem->blocks[i], work, &work->error);
    }
}

bool clv_dem_for_blocks(const dem_state *dem, dem_block_task *task, clv_error *error) {
    int team = clv_dem_team_size(dem, dem->block_count);
    clv_parallel_for(dem->block_count, 1, team, take_blocks, &(block_loop){dem, task});
    bool ok = true;
    for (dem_workspace *work = dem->workspaces; work < dem->workspaces + team; work++) {
        if (work->failed) {
            *error = work->error;
            ok = work->failed = false;
        }
    }
    return ok;
}
