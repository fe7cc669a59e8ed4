/* The frames of a replay, bounded in number and size however long and large the run. */
#pragma once

#include "measure/travel.h"
#include "record/replay_walls.h"

/* A frame, with the lengths that the lists had then. */
typedef struct clv_kept_frame {
    clv_replay_frame frame;
    size_t grain_count, wall_count;
} clv_kept_frame;

/* Set the first three fields, and leave the rest zero. */
typedef struct clv_replay_sampler {
    size_t frame_limit, grain_limit;
    size_t expected_grains;

    clv_replay_grain *grains;
    size_t grain_count, grain_capacity;
    size_t grains_seen;
    uint64_t next_id; /* above every id seen */
    clv_kept_frame *frames;
    size_t frame_count, frame_capacity;
    size_t samples;
    unsigned halvings; /* of the rate at which samples become frames */
} clv_replay_sampler;

typedef struct clv_replay_instant {
    const clv_snapshot *snapshot;
    const clv_wall_list *walls;
    double time; /* as in clv_replay_frame */
    size_t step;
} clv_replay_instant;

/* Keeps evenly spaced samples, of which the first is one. */
bool clv_replay_sampler_add(clv_replay_sampler *sampler, const clv_replay_instant *instant, clv_error *error);

/* Makes this instant the last frame, and moves the grains, walls and frames to the replay. */
bool clv_replay_sampler_finish(clv_replay_sampler *sampler, const clv_replay_instant *instant,
                               const clv_travel *travel, double size_mean, clv_replay *replay,
                               clv_error *error);
void clv_replay_sampler_free(clv_replay_sampler *sampler);
