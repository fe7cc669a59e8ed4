/* Both blocks of a pair work out its flow from the same numbers, in double precision, so no water is lost. */
#include "engines/dem/wet/soil.h"

#include "engines/dem/neighbours/blocks.h"
#include "engines/dem/neighbours/candidate_pairs.h"
#include "engines/dem/wet/exchange.h"

/* With fewer neighbours than this no water content overshoots theirs. Equal spheres have 12 at most. */
static const double neighbours_max = 32;

double clv_dem_seepage_time(const clv_world *world) {
    double diffusivity = 0;
    for (size_t i = 0; clv_soil_is_wet(&world->soil) && i < world->material_count; i++) {
        diffusivity = fmax(diffusivity, world->materials[i].diffusivity);
    }
    return diffusivity > 0 ? world->size_min * world->size_min / (neighbours_max * diffusivity) : INFINITY;
}

/* In kg/s, from b to a. Along a chain of equal grains this is the diffusion equation. The two halves of the
 * way are in series, so the tighter one decides. */
static double flow(const dem_state *dem, uint32_t a, uint32_t b) {
    const dem_soil_grain *to = dem_soil_of(dem, a);
    const dem_soil_grain *from = dem_soil_of(dem, b);
    double own = dem->world->materials[dem->bodies[a].material].diffusivity;
    double other = dem->world->materials[dem->bodies[b].material].diffusivity;
    if (from->content == to->content || own * other == 0) {
        return 0;
    }
    double way = (dem->bodies[a].size + dem->bodies[b].size) / 2;
    double capacity = to->solid < from->solid ? to->solid : from->solid;
    return 2 * own * other * capacity * (from->content - to->content) / ((own + other) * way * way);
}

static void receive(const dem_state *dem, const dem_block *block, uint32_t body, double mass,
                    clv_vec3 velocity) {
    if (dem_owns(block, body)) {
        dem_soil_grain *grain = dem_soil_of(dem, body);
        grain->gain += mass;
        grain->carried = clv_add_scaled(grain->carried, velocity, mass);
    }
}

/* The candidate pairs of two clumps follow each other, and count as one. */
static bool sum_flows(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    (void)work, (void)error;
    const dem_neighbour_list *neighbours = &block->neighbours;
    double time = dem->soil.steps_per_seepage * dem->dt;
    dem_candidate_pair last = {0};
    for (size_t i = 0; i < neighbours->count; i++) {
        const dem_candidate_pair candidate = neighbours->items[i];
        if (dem_history_row(neighbours, i) >= neighbours->history.count || candidate.b & DEM_WALL_BIT ||
            (candidate.a == last.a && candidate.b == last.b)) {
            continue;
        }
        last = candidate;
        double mass = flow(dem, candidate.a, candidate.b) * time;
        if (mass != 0) {
            clv_vec3 velocity = dem->motions[mass > 0 ? candidate.b : candidate.a].velocity;
            receive(dem, block, candidate.a, mass, velocity);
            receive(dem, block, candidate.b, -mass, velocity);
        }
    }
    return true;
}

static bool take_flows(const dem_state *dem, dem_block *block, dem_workspace *work, clv_error *error) {
    (void)work, (void)error;
    for (size_t i = block->first; i < block->first + block->count; i++) {
        dem_soil_grain *grain = dem_soil_of(dem, i);
        if (grain->gain != 0 || clv_dot(grain->carried, grain->carried) > 0) {
            clv_dem_absorb(dem, i, grain->gain, grain->carried);
        }
        grain->gain = 0;
        grain->carried = (clv_vec3){0};
    }
    return true;
}

bool clv_dem_seep(const dem_state *dem, clv_error *error) {
    uint32_t steps = dem->soil.steps_per_seepage;
    return steps == 0 || dem->steps % steps != 0 ||
           (clv_dem_for_blocks(dem, sum_flows, error) && clv_dem_for_blocks(dem, take_flows, error));
}
