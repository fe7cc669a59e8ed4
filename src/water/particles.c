#include "water/particles.h"

#include "base/memory.h"
#include "water/density.h"

bool clv_water_append(clv_water *water, clv_vec3 position, clv_vec3 velocity, double mass, clv_error *error) {
    if (!CLV_RESERVE(water->particles, water->capacity, water->count + 1, error)) {
        return false;
    }
    water->particles[water->count++] = (water_particle){
        .id = water->next_id++, .mass = mass, .position = position, .velocity = velocity, .density_ratio = 1};
    return true;
}

void clv_water_account_arrivals(clv_water *water, size_t first) {
    for (const water_particle *particle = water->particles + first;
         particle < water->particles + water->count; particle++) {
        water->ledger.added += particle->mass;
        water->energy.brought += water_kinetic_energy(particle);
    }
}

void clv_water_compact(clv_water *water) {
    size_t kept = 0;
    for (size_t i = 0; i < water->count; i++) {
        if (water->particles[i].mass > 0) {
            water->particles[kept++] = water->particles[i];
        }
    }
    water->count = kept;
}

void clv_water_stand_off(const clv_water *water, water_particle *particle, const water_clearance *clearance) {
    for (const water_contact *wall = clearance->contacts; wall < clearance->contacts + clearance->count;
         wall++) {
        particle->position = clv_add_scaled(particle->position, wall->normal, water_wall_depth(water, wall));
    }
}
