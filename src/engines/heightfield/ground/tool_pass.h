/* One pass of a tool over the ground, done in slices: each is at most half a cell of its path, or one drop.
 */
#pragma once

#include "engines/heightfield/ground/tools.h"

/* What outlasts a pass. Volumes are in quanta. */
typedef struct clv_equipment {
    int64_t bucket;
    clv_strip blade;
    double poured, dug;
    uint64_t drops; /* so far, which counts the random draws */
} clv_equipment;

/* Lengths are in cell widths. Start it as {0}. */
typedef struct clv_tool_pass {
    uint32_t tool, pace;
    clv_vec3 *path;
    size_t points;
    double length, width;
    int64_t amount; /* to be poured or dumped in all, or in one drop; or what the bucket holds when full */
    int64_t level;
    size_t slices, slices_done, steps, steps_done, unrecorded;
} clv_tool_pass;

/* A refusal changes nothing. */
bool clv_plan_tool_pass(const clv_ground *ground, const clv_equipment *equipment, const clv_earthwork *work,
                        clv_tool_pass *pass, clv_error *error);
void clv_do_slice(clv_ground *ground, clv_equipment *equipment, clv_tool_pass *pass, uint64_t seed);
bool clv_archive_tool_pass(clv_archive *archive, clv_equipment *equipment, clv_tool_pass *pass);

static inline bool clv_tool_pass_is_done(const clv_tool_pass *pass) {
    return pass->slices_done >= pass->slices;
}
