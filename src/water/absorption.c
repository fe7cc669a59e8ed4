/* Each grain spreads its demand over its neighbours, and each particle meets as much of all that is asked of
 * it as it can. So no grain takes more than its room, and no particle gives more than it has. */
#include "water/forces.h"

/* It takes no account of the particle's mass, so that a small one empties and does not dwindle for ever. */
static inline double nearness(const water_scratch *scratch, const water_neighbour *neighbour) {
    return neighbour->weight / scratch->sites[neighbour->own].porosity;
}

static void find_demand(const clv_water *water, const clv_water_grain *grain, size_t index) {
    const water_scratch *scratch = &water->scratch;
    double sum = 0;
    for (size_t k = scratch->grain_starts[index]; k < scratch->grain_starts[index + 1]; k++) {
        sum += nearness(scratch, &scratch->to_grains.items[scratch->grain_neighbours[k]]);
    }
    if (sum > 0) {
        double under_water = fmin(1, sum * water->full_mass / CLV_WATER_DENSITY);
        double area = under_water * M_PI * grain->size * grain->size;
        double wanted = CLV_WATER_DENSITY * water->world->water.absorption * area * water->dt;
        scratch->wetted[index].demand = fmin(wanted, grain->room) / sum;
    }
}

static void find_yield(const clv_water *water, size_t own) {
    const water_scratch *scratch = &water->scratch;
    double asked = 0;
    for (size_t k = scratch->to_grains.starts[own]; k < scratch->to_grains.starts[own + 1]; k++) {
        const water_neighbour *neighbour = &scratch->to_grains.items[k];
        asked += scratch->wetted[neighbour->other].demand * nearness(scratch, neighbour);
    }
    water_site *site = &scratch->sites[own];
    site->given = fmin(asked, water->particles[own].mass);
    site->yield = asked > 0 ? site->given / asked : 0;
}

static void drink(const clv_water *water, clv_water_grain *grain, size_t index) {
    const water_scratch *scratch = &water->scratch;
    for (size_t k = scratch->grain_starts[index]; k < scratch->grain_starts[index + 1]; k++) {
        const water_neighbour *neighbour = &scratch->to_grains.items[scratch->grain_neighbours[k]];
        const water_particle *particle = &water->particles[neighbour->own];
        double mass = scratch->wetted[index].demand * nearness(scratch, neighbour) *
                      scratch->sites[neighbour->own].yield;
        grain->absorbed += mass;
        grain->momentum = clv_add_scaled(grain->momentum, particle->velocity, mass);
        grain->force = clv_add_scaled(grain->force, particle->acceleration, mass);
    }
}

/* Kinetic and of its pressure, in J/kg. */
static double head_of(const clv_water *water, const water_particle *particle) {
    return clv_dot(particle->velocity, particle->velocity) / 2 +
           water_pressure(water, particle->density_ratio) / CLV_WATER_DENSITY;
}

static bool is_thirsty(const clv_water *water, const clv_water_surroundings *around, size_t grain) {
    return around->grains[grain].room > 0 && water_is_wetted(&water->scratch, grain);
}

static void find_thirsts(void *context, size_t first, size_t end, int thread) {
    const water_loop *loop = context;
    (void)thread;
    for (size_t i = first; i < end; i++) {
        if (is_thirsty(loop->water, loop->around, i)) {
            find_demand(loop->water, &loop->around->grains[i], i);
        }
    }
}

static void find_yields(void *context, size_t first, size_t end, int thread) {
    const water_loop *loop = context;
    (void)thread;
    for (size_t i = first; i < end; i++) {
        find_yield(loop->water, i);
    }
}

static void let_drink(void *context, size_t first, size_t end, int thread) {
    const water_loop *loop = context;
    (void)thread;
    for (size_t i = first; i < end; i++) {
        if (is_thirsty(loop->water, loop->around, i)) {
            drink(loop->water, &loop->around->grains[i], i);
        }
    }
}

void clv_water_absorb(clv_water *water, const clv_water_surroundings *around) {
    water_loop loop = {water, around};
    water_for(water, around->grain_count, find_thirsts, &loop);
    water_for(water, water->count, find_yields, &loop);
    water_for(water, around->grain_count, let_drink, &loop);
    double absorbed = 0;
    for (size_t i = 0; i < water->count; i++) {
        double given = water->scratch.sites[i].given;
        water->energy.brought -= given * head_of(water, &water->particles[i]);
        water->particles[i].mass -= given;
        absorbed += given;
    }
    water->ledger.absorbed += absorbed;
}
