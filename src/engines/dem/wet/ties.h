/* Water and cement in the contact law: stages that kernel/resolve.h adds for wet or bonded soil. */
#pragma once

#include "engines/dem/wet/bond_law.h"

/* Reads the grains' water, and leaves the contact itself no overlap where only a tie joins them. A wall is as
 * wet as the grain on it. Hudak's factor acts on damping and friction, and overwet grains are lubricated. */
static void begin_ties(dem_pass *pass, resolution *work) {
    const clv_wet_soil *soil = &pass->dem->world->soil;
    const real *rows = pass->dem->soil.rows;
    dem_batch *batch = &pass->batch;
    lane wet_limit = lane_of(soil->wet_limit);
    lane per_overwet = lane_of(clv_soil_is_wet(soil) ? 1 / (soil->saturation - soil->wet_limit) : 0);
    lane lubrication = lane_of(soil->lubrication);
    for (size_t p = 0; p < work->pack_count; p++) {
        tie_pack *tie = &work->ties[p];
        size_t at = p * LANES;
        lane3 a = lane4_gather(rows, SOIL_ROW_WIDTH, batch->a + at).vector;
        lane3 b = pass->wall ? a : lane4_gather(rows, SOIL_ROW_WIDTH, batch->b + at).vector;
        tie->content = lane_of(0.5) * (a.x + b.x);
        tie->volume = a.y + b.y;
        tie->overwet = lane_min(lane_max((tie->content - wet_limit) * per_overwet, lane_of(0)), lane_of(1));
        tie->damping_factor = lane_fma(lane_of(2), tie->content, lane_of(1));
        tie->friction_factor = tie->damping_factor * (lane_of(1) - lubrication * tie->overwet);
        tie->overlap = lane_load(batch->overlap + at);
        lane_store(batch->overlap + at, lane_max(tie->overlap, lane_of(0)));
    }
}

/* A bridge forms on touch, pulls as in Willett et al. (2000), and ruptures as in Lian et al. (1993). Lengths
 * are over its radius. */
static void bridge_all(const dem_pass *pass, resolution *work) {
    lane tension = lane_of(pass->dem->soil.bridge_tension);
    lane per_rupture = lane_of(1 / (1 + clv_radians(pass->dem->world->soil.contact_angle_deg) / 2));
    int start = (int)pass->dem->soil.tie_start;
    for (size_t p = 0; p < work->pack_count; p++) {
        const contact_pack *pack = &work->packs[p];
        tie_pack *tie = &work->ties[p];
        lane3 normal = batch_load(&pass->batch.normal, p * LANES);
        lane4 past = lane4_read(work->past + p * LANES, start + TIE_SHEAR);
        lane radius = lane_of(2) * lane_load(pass->batch.radius + p * LANES);
        lane gap = lane_max(-tie->overlap, lane_of(0)) / (radius + LANE_TINY);
        /* The volume times 1 + 1.05 x + 2.5 x^2, for x = gap / sqrt(volume). */
        lane decay =
            lane_fma(lane_fma(lane_of(2.5), gap, lane_of(1.05) * lane_sqrt(tie->volume)), gap, tie->volume);
        lane pull = tension * radius * (lane_of(1) - tie->overwet) * tie->volume / (decay + LANE_TINY);

        lane reach = gap * per_rupture;
        pull = lane_where(lane_less(reach * reach * reach, tie->volume), pull);
        pull = lane_where(lane_less(lane_of(DEM_BRIDGE_CONTENT_MIN), tie->content), pull);
        tie->pull = lane_where(lane_less(lane_of(0), lane_max(tie->overlap, past.scalar)), pull);
        tie->shear = past.vector;
        tie->force = lane3_scale(normal, -tie->pull);
        tie->kept = lane_max(tie->overlap, tie->pull);
        lane power = lane_of(-0.5) * (past.scalar + tie->pull) * lane3_dot(pack->velocity, normal);
        work->water_w = lane_fma(power, pack->counted, work->water_w);
    }
}

/* Writes a tie that has a bridge at most. */
static void write_unbonded(const dem_pass *pass, const resolution *work) {
    const lane3 zero = lane3_of((clv_vec3){0});
    int width = (int)(work->history_width - pass->dem->soil.tie_start);
    for (size_t p = 0; work->future && p < work->pack_count; p++) {
        real *rows[LANES];
        for (size_t third = 0; third < 3; third++) {
            fetch_third(work, p, third);
        }
        find_tie_rows(pass, work, p, rows);
        lane4_write(rows, TIE_SHEAR, zero, pass->wall ? lane_of(0) : work->ties[p].pull);
        for (int part = TIE_ROTATION; part < width; part += 4) {
            lane4_write(rows, part, zero, lane_of(0));
        }
    }
}

/* A link that neither touches nor is tied loses its history, and so leaves the law until it touches again. */
static void release_links(const dem_pass *pass, const resolution *work) {
    for (size_t p = 0; work->future && p < work->pack_count; p++) {
        lane_choice kept = lane_choose(lane_less(lane_of(0), work->ties[p].kept));
        for (unsigned idle = ~kept & ((1U << LANES) - 1); idle != 0; idle &= idle - 1) {
            size_t i = p * LANES + (size_t)__builtin_ctz(idle);
            if (i < pass->batch.count) {
                pass->block->links.tickets[pass->batch.link[i]] = 0;
            }
        }
    }
}

static void record_ties(dem_pass *pass, const resolution *work) {
    const dem_state *dem = pass->dem;
    const dem_batch *batch = &pass->batch;
    clv_snapshot *snapshot = pass->snapshot;
    size_t needed = snapshot->cohesive_count + batch->count;
    pass->failed = pass->failed ||
                   !CLV_RESERVE(snapshot->cohesive_forces, snapshot->cohesive_capacity, needed, pass->error);
    for (size_t i = 0; i < batch->count && !pass->failed; i++) {
        const tie_pack *tie = &work->ties[i / LANES];
        size_t k = i % LANES;
        clv_vec3 force = {lane_at(tie->force.x, k), lane_at(tie->force.y, k), lane_at(tie->force.z, k)};
        if (lane_at(work->packs[i / LANES].counted, k) > 0 && clv_length(force) > 0) {
            snapshot->cohesive_forces[snapshot->cohesive_count++] = (clv_contact){
                .grain = dem->bodies[batch->a[i]].id,
                .other = dem->bodies[batch->b[i]].id,
                .point = clv_add(clv_dem_position(dem, batch->a[i]), batch_get(&batch->arm_a, i)),
                .normal = batch_get(&batch->normal, i),
                .force = force,
                .overlap = lane_at(tie->overlap, k),
            };
        }
    }
}

static void add_tie_loads(const dem_pass *pass, resolution *work) {
    for (size_t p = 0; p < work->pack_count; p++) {
        contact_pack *pack = &work->packs[p];
        const tie_pack *tie = &work->ties[p];
        pack->force = lane3_add(pack->force, tie->force);
        if (pass->dem->soil.bonded) {
            pack->torque =
                pass->dem->material_pairs.rolling ? lane3_add(pack->torque, tie->moment) : tie->moment;
        }
    }
    work->has_torques = work->has_torques || pass->dem->soil.bonded;
}

/* Walls take no ties. */
static void tie_all(dem_pass *pass, resolution *work) {
    if (pass->wall) {
        write_unbonded(pass, work);
        return;
    }
    work->water_w = lane_of(0);
    bridge_all(pass, work);
    if (pass->dem->soil.bonded) {
        bond_all(pass, work);
    } else {
        write_unbonded(pass, work);
    }
    release_links(pass, work);
    if (pass->snapshot) {
        record_ties(pass, work);
    }
    add_tie_loads(pass, work);
    pass->tally.water_j += lane_sum(work->water_w) * pass->dem->dt;
}
