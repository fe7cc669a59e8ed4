/* The soil's part in what a kernel does with a block's bodies. */
#pragma once

#include "engines/dem/kernel/ball_walls.h"
#include "engines/dem/wet/exchange.h"

static void publish_soil(const dem_state *dem, const dem_block *block) {
    for (size_t i = block->first; i < block->first + block->count; i++) {
        real *row = (real *)dem->soil.rows + SOIL_ROW_WIDTH * i;
        double content = dem_soil_of(dem, i)->content;
        double density = dem->world->materials[dem->bodies[i].material].density;
        row[0] = (real)content;
        row[1] = (real)dem_bridge_share(content, dem->world->soil.wet_limit, density);
        row[2] = row[3] = 0;
    }
}

/* The work of free water is the sum of this before and after a step. */
static double half_outside_work(const dem_state *dem, const dem_block *block) {
    double power = 0;
    for (size_t i = block->first; i < block->first + block->count; i++) {
        power += clv_dot(dem_soil_of(dem, i)->push, dem->motions[i].velocity);
    }
    return power * dem->dt / 2;
}

/* In double precision, so that the grains gain exactly the momentum that the water loses. */
static void push_block(const dem_state *dem, const dem_block *block) {
    for (size_t i = block->first; i < block->first + block->count; i++) {
        dem_motion *motion = &dem->motions[i];
        motion->velocity =
            clv_add_scaled(motion->velocity, dem_soil_of(dem, i)->push, dem->dt * motion->inverse_mass);
    }
}
