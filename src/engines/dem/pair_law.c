#include "engines/dem/pair_law.h"

#include "base/memory.h"

/* A damped spring that lets go when its force reaches zero (Schwager and Poeschel 2007). The Hertz law with
 * a dashpot in overlap^(1/4) has the same path in phase space (Antypov and Elliott 2011), so this serves
 * both laws. */
static double restitution_at(double ratio) {
    return exp(-2 * ratio * acos(ratio) / sqrt(1 - ratio * ratio));
}

double clv_dem_damping_ratio(double restitution) {
    if (restitution >= 1) {
        return 0;
    }
    double low = 0;
    double high = 1;
    for (int i = 0; i < 40; i++) {
        double middle = (low + high) / 2;
        if (restitution_at(middle) > restitution) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

static dem_pair_law law_of(const clv_dem_options *options, const clv_pair_material *pair) {
    bool hertz = options->law == CLV_LAW_HERTZ;
    double normal = hertz ? 2 * pair->young : options->stiffness;
    double sliding = normal * 4 * pair->shear / pair->young; /* Mindlin's ratio, under either law */
    double damping = 2 * clv_dem_damping_ratio(pair->restitution) * (hertz ? sqrt(5.0 / 6) : 1);
    return (dem_pair_law){
        .normal_stiffness = normal,
        .sliding_stiffness = sliding,
        .normal_damping = damping * sqrt(normal),
        .sliding_damping = damping * sqrt(sliding),
        .friction = pair->friction,
        .rolling_friction = pair->rolling_friction,
    };
}

bool clv_dem_laws_create(const clv_world *world, dem_laws *laws, clv_error *error) {
    size_t count = world->material_count;
    *laws = (dem_laws){.count = count, .hertz = world->dem.law == CLV_LAW_HERTZ};
    laws->on_grain = clv_allocate(2 * count * count, sizeof *laws->on_grain, error);
    if (!laws->on_grain) {
        return false;
    }
    laws->on_wall = laws->on_grain + count * count;
    if (world->dem.law == CLV_LAW_RONKKO) {
        laws->repulsion = world->dem.repulsion;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            clv_pair_material grains = clv_grain_on_grain(&world->materials[i], &world->materials[j]);
            clv_pair_material wall = clv_grain_on_wall(&world->materials[i], &world->materials[j]);
            laws->on_grain[i * count + j] = law_of(&world->dem, &grains);
            laws->on_wall[i * count + j] = law_of(&world->dem, &wall);
        }
        laws->rolling = laws->rolling || world->materials[i].rolling_friction > 0;
    }
    return true;
}

void clv_dem_laws_free(dem_laws *laws) {
    free(laws->on_grain);
    *laws = (dem_laws){0};
}
