/* Capillary bridges and bonds: the stages that kernel/contact_forces.h adds for wet or cemented soil. They
 * act beside the contact law, and also across a gap. begin_cohesion runs before the law, and hands it an
 * overlap of 0 for grains that are apart. cohesion_forces runs after it, and adds to its forces. */
#pragma once

#include "engines/dem/wet/bond_law.h"

/* Reads the grains' water, and leaves the contact itself no overlap where only a bond or bridge joins them. A
 * wall is as wet as the grain on it. Hudak's factor acts on damping and friction, and overwet grains are
 * lubricated. */
static void begin_cohesion(dem_pass *pass, batch_stages *work) {
    const clv_wet_soil *soil = &pass->dem->world->soil;
    const real *rows = pass->dem->soil.rows;
    dem_batch *batch = &pass->batch;
    lane wet_limit = lane_of(soil->wet_limit);
    lane per_overwet = lane_of(clv_soil_is_wet(soil) ? 1 / (soil->saturation - soil->wet_limit) : 0);
    lane lubrication = lane_of(soil->lubrication);
    for (size_t p = 0; p < work->pack_count; p++) {
        cohesion_pack *cohesion = &work->cohesions[p];
        size_t at = p * LANES;
        lane3 a = lane4_gather(rows, SOIL_ROW_WIDTH, batch->a + at).vector;
        lane3 b = pass->wall ? a : lane4_gather(rows, SOIL_ROW_WIDTH, batch->b + at).vector;
        cohesion->content = lane_of(0.5) * (a.x + b.x);
        cohesion->volume = a.y + b.y;
        cohesion->overwet =
            lane_min(lane_max((cohesion->content - wet_limit) * per_overwet, lane_of(0)), lane_of(1));
        cohesion->damping_factor = lane_fma(lane_of(2), cohesion->content, lane_of(1));
        cohesion->friction_factor = cohesion->damping_factor * (lane_of(1) - lubrication * cohesion->overwet);
        cohesion->overlap = lane_load(batch->overlap + at);
        lane_store(batch->overlap + at, lane_max(cohesion->overlap, lane_of(0)));
    }
}

/* A bridge forms on touch, pulls as in Willett et al. (2000), and ruptures as in Lian et al. (1993). Lengths
 * are over its radius. */
static void capillary_bridge_forces(const dem_pass *pass, batch_stages *work) {
    lane tension = lane_of(pass->dem->soil.bridge_tension);
    lane per_rupture = lane_of(1 / (1 + clv_radians(pass->dem->world->soil.contact_angle_deg) / 2));
    int start = (int)pass->dem->soil.cohesion_start;
    for (size_t p = 0; p < work->pack_count; p++) {
        const contact_pack *pack = &work->packs[p];
        cohesion_pack *cohesion = &work->cohesions[p];
        lane3 normal = batch_load(&pass->batch.normal, p * LANES);
        lane4 past = lane4_read(work->past + p * LANES, start + COHESION_SHEAR);
        lane radius = lane_of(2) * lane_load(pass->batch.radius + p * LANES);
        lane gap = lane_max(-cohesion->overlap, lane_of(0)) / (radius + LANE_TINY);
        /* The volume times 1 + 1.05 x + 2.5 x^2, for x = gap / sqrt(volume). */
        lane decay = lane_fma(lane_fma(lane_of(2.5), gap, lane_of(1.05) * lane_sqrt(cohesion->volume)), gap,
                              cohesion->volume);
        lane pull =
            tension * radius * (lane_of(1) - cohesion->overwet) * cohesion->volume / (decay + LANE_TINY);

        lane reach = gap * per_rupture;
        pull = lane_where(lane_less(reach * reach * reach, cohesion->volume), pull);
        pull = lane_where(lane_less(lane_of(DEM_BRIDGE_CONTENT_MIN), cohesion->content), pull);
        cohesion->pull = lane_where(lane_less(lane_of(0), lane_max(cohesion->overlap, past.scalar)), pull);
        cohesion->shear = past.vector;
        cohesion->force = lane3_scale(normal, -cohesion->pull);
        cohesion->kept = lane_max(cohesion->overlap, cohesion->pull);
        lane power = lane_of(-0.5) * (past.scalar + cohesion->pull) * lane3_dot(pack->velocity, normal);
        work->water_w = lane_fma(power, pack->counted, work->water_w);
    }
}

/* Writes cohesion that has a bridge at most. */
static void write_unbonded(const dem_pass *pass, const batch_stages *work) {
    const lane3 zero = lane3_of((clv_vec3){0});
    int width = (int)(work->history_width - pass->dem->soil.cohesion_start);
    for (size_t p = 0; work->future && p < work->pack_count; p++) {
        real *rows[LANES];
        for (size_t third = 0; third < 3; third++) {
            fetch_third(work, p, third);
        }
        find_cohesion_rows(pass, work, p, rows);
        lane4_write(rows, COHESION_SHEAR, zero, pass->wall ? lane_of(0) : work->cohesions[p].pull);
        for (int part = COHESION_ROTATION; part < width; part += 4) {
            lane4_write(rows, part, zero, lane_of(0));
        }
    }
}

/* A candidate pair that neither touches nor is bonded or bridged loses its history, and so leaves the law
 * until it touches again. */
static void release_candidates(const dem_pass *pass, const batch_stages *work) {
    for (size_t p = 0; work->future && p < work->pack_count; p++) {
        lane_choice kept = lane_choose(lane_less(lane_of(0), work->cohesions[p].kept));
        for (unsigned idle = ~kept & ((1U << LANES) - 1); idle != 0; idle &= idle - 1) {
            size_t i = p * LANES + (size_t)__builtin_ctz(idle);
            if (i < pass->batch.count) {
                pass->block->neighbours.history_slots[pass->batch.candidate[i]] = 0;
            }
        }
    }
}

static void record_cohesion(dem_pass *pass, const batch_stages *work) {
    const dem_state *dem = pass->dem;
    const dem_batch *batch = &pass->batch;
    clv_snapshot *snapshot = pass->snapshot;
    size_t needed = snapshot->cohesive_count + batch->count;
    pass->failed = pass->failed ||
                   !CLV_RESERVE(snapshot->cohesive_forces, snapshot->cohesive_capacity, needed, pass->error);
    for (size_t i = 0; i < batch->count && !pass->failed; i++) {
        const cohesion_pack *cohesion = &work->cohesions[i / LANES];
        size_t k = i % LANES;
        clv_vec3 force = {lane_at(cohesion->force.x, k), lane_at(cohesion->force.y, k),
                          lane_at(cohesion->force.z, k)};
        if (lane_at(work->packs[i / LANES].counted, k) > 0 && clv_length(force) > 0) {
            snapshot->cohesive_forces[snapshot->cohesive_count++] = (clv_contact){
                .grain = dem->bodies[batch->a[i]].id,
                .other = dem->bodies[batch->b[i]].id,
                .point = clv_add(clv_dem_position(dem, batch->a[i]), batch_get(&batch->arm_a, i)),
                .normal = batch_get(&batch->normal, i),
                .force = force,
                .overlap = lane_at(cohesion->overlap, k),
            };
        }
    }
}

static void add_cohesion_loads(const dem_pass *pass, batch_stages *work) {
    for (size_t p = 0; p < work->pack_count; p++) {
        contact_pack *pack = &work->packs[p];
        const cohesion_pack *cohesion = &work->cohesions[p];
        pack->force = lane3_add(pack->force, cohesion->force);
        if (pass->dem->soil.bonded) {
            pack->torque = pass->dem->material_pairs.rolling ? lane3_add(pack->torque, cohesion->moment)
                                                             : cohesion->moment;
        }
    }
    work->has_torques = work->has_torques || pass->dem->soil.bonded;
}

/* Walls take no bonds or bridges. */
static void cohesion_forces(dem_pass *pass, batch_stages *work) {
    if (pass->wall) {
        write_unbonded(pass, work);
        return;
    }
    work->water_w = lane_of(0);
    capillary_bridge_forces(pass, work);
    if (pass->dem->soil.bonded) {
        bond_forces(pass, work);
    } else {
        write_unbonded(pass, work);
    }
    release_candidates(pass, work);
    if (pass->snapshot) {
        record_cohesion(pass, work);
    }
    add_cohesion_loads(pass, work);
    pass->tally.water_j += lane_sum(work->water_w) * pass->dem->dt;
}
