#include "engines/dem/wet/limits.h"

#include "engines/dem/wet/soil.h"

/* A bond is a linear spring, which makes sense for small strains only. */
static const double bond_strain_max = 0.2;

static double bond_strain(const clv_world *world, bool in_shear) {
    double strength = 0;
    for (size_t i = 0; world->soil.bonded && i < world->material_count; i++) {
        const clv_material *material = &world->materials[i];
        strength = fmax(strength, in_shear ? clv_bond_shear_strength(material) : material->bond_strength);
    }
    return strength > 0 ? strength / world->soil.bond_young : 0;
}

static bool refuse_dry_law(const clv_world *world, clv_error *error) {
    clv_text others = {0};
    for (size_t i = 0, named = 0; i < CLV_LAW_COUNT; i++) {
        if (!clv_dem_laws[i]->dry_only) {
            clv_text_printf(&others, "%s%s", named++ > 0 ? " or " : "", clv_keys[CLV_KEY_DEM_LAW].words[i]);
        }
    }
    (void)clv_refuse(error, "the %s law has neither water nor bonds: set dem.law to %s",
                     clv_dem_law_name(&world->dem), clv_text_string(&others));
    clv_text_free(&others);
    return false;
}

bool clv_dem_check_soil(const clv_world *world, clv_error *error) {
    if (!clv_soil_is_cohesive(&world->soil)) {
        return true;
    }
    if (world->shapes[0].kind != CLV_SHAPE_SPHERE && world->shapes[0].kind != CLV_SHAPE_CLUMP) {
        return clv_refuse(error, "the DEM has water and bonds for spheres and clumps only: set dem.shape to "
                                 "one of them");
    }
    if (dem_law_of(world)->dry_only) {
        return refuse_dry_law(world, error);
    }
    double strain = fmax(bond_strain(world, false), bond_strain(world, true));
    if (strain > bond_strain_max) {
        return clv_refuse(error,
                          "bonds would stretch by %.3g%% before they break, and %g%% is the most: raise "
                          "material.bond_young, or lower their strength",
                          100 * strain, 100 * bond_strain_max);
    }
    return world->dt <= 2 * clv_dem_seepage_time(world) ||
           clv_refuse(error,
                      "water would seep past a grain within a step: shorten dem.dt to %.3g s, or lower "
                      "material.diffusivity",
                      clv_dem_seepage_time(world));
}

/* A bridge's radius is at most a quarter of the sum of its grains' sizes, and a bond's length is half. */
double clv_dem_cohesion_range(const clv_world *world) {
    const clv_wet_soil *soil = &world->soil;
    double volume = 2 * dem_bridge_share(clv_most_water_content(soil), soil->wet_limit,
                                         clv_densest(world->materials, world->material_count));
    double rupture = (1 + clv_radians(soil->contact_angle_deg) / 2) * cbrt(volume);
    return fmax(rupture / 4, soil->bonded ? (soil->bond_gap + bond_strain(world, false)) / 2 : 0);
}

double clv_dem_bridge_pull(const clv_world *world) {
    return clv_soil_is_wet(&world->soil) ? 2 * M_PI * world->size_min * world->soil.surface_tension : 0;
}

double clv_dem_bond_stiffness(const clv_world *world) {
    double radius = world->soil.bond_radius * world->size_min / 2;
    return world->soil.bonded ? world->soil.bond_young * M_PI * radius * radius / world->size_min : 0;
}
