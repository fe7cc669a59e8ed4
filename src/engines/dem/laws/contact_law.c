#include "engines/dem/laws/contact_law.h"

#include "base/memory.h"
#include "engines/dem/laws/table.h"

#define DESCRIPTION(number, name) [number] = &name##_law,
const dem_contact_law *const clv_dem_laws[CLV_LAW_COUNT] = {DEM_CONTACT_LAWS(DESCRIPTION)};

/* The damping ratio of a weakened sliding dashpot. The fastest modes of a packing feel three times as much.
 */
static const double sliding_ratio_max = 0.1;

bool clv_dem_check_constants(const clv_dem_options *options, clv_error *error) {
    const dem_law_constant *constants = clv_dem_laws[options->law]->constants;
    for (size_t i = 0; constants[i].unit; i++) {
        if (!(options->constants[i] > 0)) {
            return clv_refuse(error, "the %s law needs %s, in %s", clv_dem_law_name(options),
                              clv_keys[constants[i].key].name, constants[i].unit);
        }
    }
    return true;
}

/* A damped spring that lets go when its force reaches zero (Schwager and Poeschel 2007). A power-law spring
 * with a matching dashpot has the same path in phase space (Antypov and Elliott 2011), so this serves it too.
 */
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

dem_coefficients clv_dem_spring_dashpot(const clv_pair_material *pair, double stiffness,
                                        double damping_scale) {
    double sliding = stiffness * 4 * pair->shear / pair->young;
    double damping = 2 * clv_dem_damping_ratio(pair->restitution) * damping_scale;
    return (dem_coefficients){
        .normal_stiffness = stiffness,
        .sliding_stiffness = sliding,
        .normal_damping = damping * sqrt(stiffness),
        .sliding_damping = damping * sqrt(sliding),
        .friction = pair->friction,
        .rolling_friction = pair->rolling_friction,
    };
}

bool clv_dem_is_careful(const clv_world *world, double restitution) {
    clv_shape_kind kind = world->shapes[0].kind;
    return world->careful || kind == CLV_SHAPE_SPHERE || clv_soil_is_cohesive(&world->soil) ||
           (kind != CLV_SHAPE_CLUMP && restitution >= DEM_RESTITUTION_MIN);
}

double clv_dem_sliding_share(const clv_world *world, double restitution) {
    double ratio = clv_dem_damping_ratio(restitution);
    return clv_dem_is_careful(world, restitution) || ratio <= sliding_ratio_max ? 1
                                                                                : sliding_ratio_max / ratio;
}

static dem_coefficients coefficients_in(const clv_world *world, const clv_pair_material *pair) {
    dem_coefficients coefficients = dem_law_of(world)->coefficients(world->dem.constants, pair);
    coefficients.sliding_damping *= clv_dem_sliding_share(world, pair->restitution);
    return coefficients;
}

bool clv_dem_material_pairs_create(const clv_world *world, dem_material_pairs *pairs, clv_error *error) {
    const dem_contact_law *law = dem_law_of(world);
    size_t count = world->material_count;
    *pairs = (dem_material_pairs){.count = count};
    pairs->on_grain = clv_allocate(2 * count * count, sizeof *pairs->on_grain, error);
    if (!pairs->on_grain) {
        return false;
    }
    pairs->on_wall = pairs->on_grain + count * count;
    for (size_t i = 0; law->coefficients && i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            clv_pair_material grains = clv_grain_on_grain(&world->materials[i], &world->materials[j]);
            clv_pair_material wall = clv_grain_on_wall(&world->materials[i], &world->materials[j]);
            pairs->on_grain[i * count + j] = coefficients_in(world, &grains);
            pairs->on_wall[i * count + j] = coefficients_in(world, &wall);
        }
        pairs->rolling = pairs->rolling || world->materials[i].rolling_friction > 0;
    }
    return true;
}

void clv_dem_material_pairs_free(dem_material_pairs *pairs) {
    free(pairs->on_grain);
    *pairs = (dem_material_pairs){0};
}
