/* Ground under a rule, with the work that goes on there and the avalanches that drops have set off. */
#pragma once

#include "engines/heightfield/ground/tool_pass.h"
#include "model/world.h"

typedef struct clv_terrain_state {
    clv_ca_options options;
    uint64_t seed;
    clv_ground ground;
    clv_equipment equipment;
    clv_tool_pass pass;

    clv_avalanche present; /* while the ground is marking */
    clv_avalanche *avalanches;
    size_t avalanche_count, avalanche_capacity;
    float *flow;
    size_t flow_count, flow_capacity;
} clv_terrain_state;

/* The terrain has its options and its seed, and no ground yet. */
bool clv_terrain_state_lay(clv_terrain_state *terrain, const clv_landscape *landscape, clv_error *error);
void clv_terrain_state_free(clv_terrain_state *terrain);

bool clv_terrain_state_work(clv_terrain_state *terrain, const clv_earthwork *work, clv_error *error);
bool clv_terrain_state_step(clv_terrain_state *terrain, clv_error *error);
void clv_terrain_state_volumes(const clv_terrain_state *terrain, double volumes[CLV_VOLUME_COUNT]);
bool clv_terrain_state_view(const clv_terrain_state *terrain, clv_ground_view *view, clv_error *error);
bool clv_archive_terrain(clv_archive *archive, clv_terrain_state *terrain);

static inline bool clv_terrain_state_has_ground(const clv_terrain_state *terrain) {
    return terrain->ground.flags != NULL;
}

static inline bool clv_terrain_state_is_working(const clv_terrain_state *terrain) {
    return !clv_tool_pass_is_done(&terrain->pass) || terrain->ground.marking;
}

static inline bool clv_terrain_state_at_rest(const clv_terrain_state *terrain) {
    return !clv_terrain_state_is_working(terrain) && terrain->ground.awake.count == 0;
}
