/* A block's step, and the table of kernels for the precision that the including file has chosen. */
#pragma once

#include "engines/dem/kernel/clumps.h"
#include "engines/dem/kernel/drag.h"
#include "engines/dem/kernel/integrate.h"
#include "engines/dem/kernel/resolve.h"
#include "engines/dem/kernel/spheres.h"
#include "engines/dem/surface/geometry.h"

/* Contacts read these rows in no order. Reading them in order first turns many waits into one stream. */
static void fetch_rows(const void *table, size_t row_size, const dem_block *block) {

    const volatile char *rows = (const char *)table + block->first * row_size;
    for (size_t at = 0; at < block->count * row_size; at += CACHE_LINE) {
        (void)rows[at];
    }
}

static void renew_history(dem_links *links, dem_history *next) {
    dem_history spent = links->history;
    links->first_ticket += (uint32_t)spent.count;
    links->history = *next;
    *next = spent;
}

static void move_block(const dem_state *dem, dem_block *block, const real *loads) {
    bool in_water = dem->world->soil.in_water;
    block->tally.water_j += in_water ? half_outside_work(dem, block) : 0;
    if (dem->damping > 0) {
        block->tally.resisted_j += drag_block(dem, block, loads);
    }
    if (in_water) {
        push_block(dem, block);
    }
    block->travel = dem->round ? move_spheres(dem, block, loads) : move_rigid_bodies(dem, block, loads);
    block->tally.water_j += in_water ? half_outside_work(dem, block) : 0;
}

static bool step_block(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    dem_pass pass = {.dem = dem,
                     .block = block,
                     .poses = dem->poses[0],
                     .resolve = resolve_batch,
                     .loads = work->loads,
                     .wall_loads = block->wall_loads,
                     .next_history = &work->next_history,
                     .error = error};
    unsigned mode = lane_flush_begin(); /* a grain at rest has speeds that decay without end */
    work->next_history.count = 0;
    memset(pass.loads, 0, (block->count + 1) * sizeof(real[LOAD_WIDTH]));
    memset(pass.wall_loads, 0, dem->wall_count * sizeof *pass.wall_loads);
    fetch_rows(dem->poses[0], sizeof(real) * (dem->round ? SPHERE_POSE_WIDTH : POSE_WIDTH), block);
    fetch_rows(dem->velocities[0], sizeof(real[VELOCITY_WIDTH]), block);
    dem->geometry->touch(&pass);
    renew_history(&block->links, &work->next_history);
    block->tally = pass.tally;
    move_block(dem, block, pass.loads);
    lane_flush_end(mode);
    return !pass.failed;
}

static dem_tally survey_block(const dem_state *dem, const dem_block *block) {
    clv_error unreported = {0}; /* the first step needs the same memory, and reports the lack of it */
    dem_pass pass = {
        .dem = dem, .block = block, .poses = dem->poses[0], .resolve = resolve_batch, .error = &unreported};
    dem->geometry->touch(&pass);
    return pass.tally;
}

static bool view_block(const dem_state *dem, const dem_block *block, clv_snapshot *snapshot,
                       clv_error *error) {
    dem_pass pass = {.dem = dem,
                     .block = block,
                     .poses = dem->poses[0],
                     .resolve = resolve_batch,
                     .snapshot = snapshot,
                     .error = error};
    dem->geometry->touch(&pass);
    return !pass.failed;
}

#define DEM_KERNELS                                                                                          \
    {                                                                                                        \
        .real_size = sizeof(real),                                                                           \
        .geometries = {[CLV_SHAPE_SPHERE] = &sphere_geometry,                                                \
                       [CLV_SHAPE_CLUMP] = &clump_geometry,                                                  \
                       [CLV_SHAPE_HULL] = &surface_geometry,                                                 \
                       [CLV_SHAPE_MESH] = &surface_geometry},                                                \
        .publish = publish_block, .step = step_block, .survey = survey_block, .view_contacts = view_block,   \
    }
