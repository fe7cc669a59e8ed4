/* A funnel, modelled by its outlet. As in a laboratory it is raised as the cylinder fills, so that every
 * grain falls about as far and the column is packed alike from foot to top. */
#pragma once

#include "model/world.h"
#include "run/insertion/stream.h"
#include "state/snapshot.h"

typedef struct clv_funnel {
    clv_grain *stream;
    size_t count;
    double speed;     /* of the grains at the outlet */
    double clearance; /* of the outlet above the pile */
    clv_vec3 period;
} clv_funnel;

bool clv_funnel_open(const clv_pour *pour, const clv_world *world, clv_funnel *funnel, clv_error *error);
void clv_funnel_close(clv_funnel *funnel);

/* Puts in place the grains from `first` on that reach the outlet between `time` and `time + interval`, and
 * tells how many. The outlet is raised over whatever is in their way. */
size_t clv_funnel_release(clv_funnel *funnel, size_t first, const clv_snapshot *snapshot, double time,
                          double interval, double *outlet);
