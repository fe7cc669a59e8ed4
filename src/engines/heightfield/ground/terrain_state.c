#include "engines/heightfield/ground/terrain_state.h"

#include "base/memory.h"
#include "engines/heightfield/ground/rules.h"

enum { FLOW_STEPS_MAX = 1 << 20 };

/* Above it a sweep overshoots, and the surface rings. */
static const double TRANSFER_MAX = 0.25;

static bool check_transfer(const clv_ca_options *options, double cell, clv_error *error) {
    double transfer = clv_paper_transfer(options, cell);
    return options->rule != CLV_RULE_PAPER || (transfer >= 1e-6 && transfer <= TRANSFER_MAX * (1 + 1e-9)) ||
           clv_refuse(
               error,
               "on cells of %g m, ca.dt, ca.speed and ca.layer give the paper's rule a transfer of %.3g, "
               "and it must be from 1e-6 to %g: a ca.dt of %.3g s would give 0.05",
               cell, transfer, TRANSFER_MAX, options->dt * 0.05 / transfer);
}

bool clv_terrain_state_lay(clv_terrain_state *terrain, const clv_landscape *landscape, clv_error *error) {
    return check_transfer(&terrain->options, landscape->cell, error) &&
           clv_ground_create(landscape, terrain->options.angle_deg, terrain->options.rule == CLV_RULE_BCRE,
                             &terrain->ground, error);
}

void clv_terrain_state_free(clv_terrain_state *terrain) {
    clv_ground_free(&terrain->ground);
    free(terrain->pass.path);
    free(terrain->avalanches);
    free(terrain->flow);
    *terrain = (clv_terrain_state){0};
}

static void work_until(clv_terrain_state *terrain, size_t slices) {
    while (terrain->pass.slices_done < slices) {
        clv_do_slice(&terrain->ground, &terrain->equipment, &terrain->pass, terrain->seed);
    }
}

bool clv_terrain_state_work(clv_terrain_state *terrain, const clv_earthwork *work, clv_error *error) {
    if (clv_terrain_state_is_working(terrain)) {
        return clv_refuse(error, "the work before this is still under way");
    }
    if (work->tool != CLV_TOOL_LIFT &&
        !clv_plan_tool_pass(&terrain->ground, &terrain->equipment, work, &terrain->pass, error)) {
        return false;
    }
    if (work->tool != CLV_TOOL_PUSH) {
        clv_lift(&terrain->ground, &terrain->equipment.blade);
    }
    if (terrain->pass.pace == CLV_AT_ONCE) {
        work_until(terrain, terrain->pass.slices);
    }
    return true;
}

static void do_due_work(clv_terrain_state *terrain) {
    clv_tool_pass *pass = &terrain->pass;
    if (pass->pace == CLV_OVER_STEPS) {
        double due = ceil((double)pass->slices * (double)++pass->steps_done / (double)pass->steps);
        work_until(terrain, (size_t)fmin(due, (double)pass->slices));
    } else if (terrain->ground.awake.count == 0) {
        terrain->ground.marking = pass->tool == CLV_TOOL_DROP && pass->slices_done >= pass->unrecorded;
        work_until(terrain, pass->slices_done + 1);
    }
}

static double sweep(clv_terrain_state *terrain) {
    switch (terrain->options.rule) {
    case CLV_RULE_PAPER:
        return clv_sweep_paper(&terrain->ground,
                               clv_paper_transfer(&terrain->options, terrain->ground.plan.cell));
    case CLV_RULE_BCRE:
        return clv_step_bcre(&terrain->ground, &terrain->options);
    default:
        return clv_sweep_isotropic(&terrain->ground);
    }
}

static bool follow_avalanche(clv_terrain_state *terrain, double moved, double spilled, clv_error *error) {
    clv_ground *ground = &terrain->ground;
    double quantum = clv_quantum_volume(ground), moved_m3 = moved * quantum;
    terrain->present.dropped = (double)terrain->pass.amount * quantum;
    terrain->present.spilled += spilled * quantum;
    terrain->present.duration += moved_m3 > 0;
    terrain->present.mass += moved_m3;
    if (moved_m3 > 0 && terrain->flow_count < FLOW_STEPS_MAX) {
        if (!CLV_RESERVE(terrain->flow, terrain->flow_capacity, terrain->flow_count + 1, error)) {
            return false;
        }
        terrain->flow[terrain->flow_count++] = (float)moved_m3;
    }
    if (ground->awake.count > 0) {
        return true;
    }
    if (!CLV_RESERVE(terrain->avalanches, terrain->avalanche_capacity, terrain->avalanche_count + 1, error)) {
        return false;
    }
    terrain->present.area = terrain->present.mass > 0 ? (double)ground->marked.count : 0;
    terrain->avalanches[terrain->avalanche_count++] = terrain->present;
    terrain->present = (clv_avalanche){0};
    ground->marking = false;
    clv_empty_list(ground, &ground->marked, CLV_CELL_MARKED);
    return true;
}

bool clv_terrain_state_step(clv_terrain_state *terrain, clv_error *error) {
    if (!clv_tool_pass_is_done(&terrain->pass)) {
        do_due_work(terrain);
    }
    double spilled = terrain->ground.spilled, moved = sweep(terrain);
    return !terrain->ground.marking ||
           follow_avalanche(terrain, moved, terrain->ground.spilled - spilled, error);
}

void clv_terrain_state_volumes(const clv_terrain_state *terrain, double volumes[CLV_VOLUME_COUNT]) {
    const clv_ground *ground = &terrain->ground;
    const double quanta[CLV_VOLUME_COUNT] = {
        [CLV_VOLUME_LOOSE] = (double)ground->loose, [CLV_VOLUME_CUT] = (double)ground->cut,
        [CLV_VOLUME_FILL] = (double)ground->fill,   [CLV_VOLUME_POURED] = terrain->equipment.poured,
        [CLV_VOLUME_DUG] = terrain->equipment.dug,  [CLV_VOLUME_BUCKET] = (double)terrain->equipment.bucket,
        [CLV_VOLUME_SPILLED] = ground->spilled};
    for (size_t i = 0; i < CLV_VOLUME_COUNT; i++) {
        volumes[i] = quanta[i] * clv_quantum_volume(ground);
    }
}

bool clv_terrain_state_view(const clv_terrain_state *terrain, clv_ground_view *view, clv_error *error) {
    *view = (clv_ground_view){.avalanches = terrain->avalanches,
                              .avalanche_count = terrain->avalanche_count,
                              .flow = terrain->flow,
                              .flow_count = terrain->flow_count};
    if (!clv_ground_view_grids(&terrain->ground, view, error)) {
        clv_ground_view_free(view);
        return false;
    }
    return true;
}

#define AVALANCHE(member) CLV_MEMBER(clv_avalanche, member)
static const clv_layout avalanche_layout =
    CLV_LAYOUT(clv_avalanche, AVALANCHE(duration), AVALANCHE(area), AVALANCHE(mass), AVALANCHE(dropped),
               AVALANCHE(spilled));

bool clv_archive_terrain(clv_archive *archive, clv_terrain_state *terrain) {
    clv_archive_ground(archive, &terrain->ground, terrain->options.rule == CLV_RULE_BCRE);
    clv_archive_tool_pass(archive, &terrain->equipment, &terrain->pass);
    clv_archive_rows(archive, "avalanche", &avalanche_layout, &terrain->present, 1);
    clv_archive_list(archive, "avalanches", &avalanche_layout, &terrain->avalanches,
                     &terrain->avalanche_count, &terrain->avalanche_capacity);
    return clv_archive_list(archive, "flow", &clv_floats, &terrain->flow, &terrain->flow_count,
                            &terrain->flow_capacity);
}
