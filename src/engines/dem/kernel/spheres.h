/* The geometry of spheres: a link for each near pair, and the poses serve as the table of shifts. */
#pragma once

#include "engines/dem/kernel/ball_touch.h"

static size_t sphere_block_size(const clv_world *world) {
    (void)world;
    return 4096;
}

LANE_INLINE listed_ball listed_sphere(const dem_state *dem, uint32_t body) {
    return (listed_ball){dem->bodies[body].origin, dem->bodies[body].size / 2, body, body};
}

static bool link_sphere_to_wall(const dem_state *dem, dem_block *block, dem_workspace *work, uint32_t wall,
                                uint32_t member, clv_error *error) {
    const listed_ball ball = listed_sphere(dem, work->members[member]);
    double margin = dem->skin / 2 + dem_wall_margin(&dem->walls[wall], dem->skin);
    return link_to_wall(dem, block, work, wall, &ball, 0, margin, error);
}

static bool list_spheres(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    if (!start_lists(block, error) || !reserve_ball_links(block, work->search.pair_count, error)) {
        return false;
    }
    for (size_t i = 0; i < work->search.pair_count; i++) {
        const listed_ball a = listed_sphere(dem, work->members[work->search.pairs[i].a]);
        const listed_ball b = listed_sphere(dem, work->members[work->search.pairs[i].b]);
        link_balls(dem, block, &a, &b, 0);
    }
    return list_walls(dem, block, work, link_sphere_to_wall, error);
}

static void touch_spheres(dem_pass *pass) {
    const site_tables tables = {.shifts = pass->poses};
    touch_balls(pass, &tables);
}

static const dem_geometry sphere_geometry = {
    .block_size = sphere_block_size,
    .list = list_spheres,
    .touch = touch_spheres,
    .free_lists = free_ball_lists,
};
