/* Spheres in the neighbour list: against walls, and against each other where they have bridges or bonds. Two
 * near bodies make one candidate pair, and the poses serve as the table of shifts. */
#pragma once

#include "engines/dem/kernel/ball_contacts.h"

static size_t sphere_block_size(const clv_world *world) {
    (void)world;
    return 4096;
}

LANE_INLINE ball_at_rebuild sphere_at_rebuild(const dem_state *dem, uint32_t body) {
    return (ball_at_rebuild){dem->bodies[body].origin, dem->bodies[body].size / 2, body, body};
}

static bool pair_sphere_with_wall(const dem_state *dem, dem_block *block, dem_workspace *work, uint32_t wall,
                                  uint32_t member, clv_error *error) {
    const ball_at_rebuild ball = sphere_at_rebuild(dem, work->members[member]);
    double margin = dem->skin / 2 + dem_wall_margin(&dem->walls[wall], dem->skin);
    return pair_with_wall(dem, block, work, wall, &ball, 0, margin, error);
}

static bool list_spheres(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    if (!start_lists(block, error) || !reserve_ball_candidates(block, work->search.pair_count, error)) {
        return false;
    }
    for (size_t i = 0; i < work->search.pair_count; i++) {
        const ball_at_rebuild a = sphere_at_rebuild(dem, work->members[work->search.pairs[i].a]);
        const ball_at_rebuild b = sphere_at_rebuild(dem, work->members[work->search.pairs[i].b]);
        pair_balls(dem, block, &a, &b, 0);
    }
    return list_walls(dem, block, work, pair_sphere_with_wall, error);
}

static void collide_spheres_with_walls(dem_pass *pass) {
    collide_walls(pass, &(site_tables){.shifts = pass->poses});
}

static void collide_spheres(dem_pass *pass) {
    collide_cohesive_pairs(pass, pass->block->lists);
    collide_spheres_with_walls(pass);
}

static const dem_geometry cohesive_sphere_geometry = {
    .block_size = sphere_block_size,
    .find_candidates = list_spheres,
    .find_contacts = collide_spheres,
    .free_lists = free_ball_lists,
};
