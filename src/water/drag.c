#include "water/forces.h"

/* Di Felice's drag on a sphere among others, in N s/m of the speed through the pores. The pressure's gradient
 * is not part of it. */
static double drag_coefficient(double size, double porosity, double speed, double viscosity) {
    double reynolds = fmax(CLV_WATER_DENSITY * porosity * size * speed / viscosity, 1e-9);
    double from_peak = 1.5 - log10(reynolds);
    double exponent = 3.7 - 0.65 * exp(-from_peak * from_peak / 2);
    double root = 0.63 * sqrt(reynolds) + 4.8; /* of the drag coefficient times the Reynolds number */
    return M_PI / 8 * viscosity * size * root * root * pow(porosity, 1 - exponent);
}

/* No step may take more than half of the slip, from the grain or from the water about it. */
static double drag_limit(const clv_water *water, const clv_water_grain *grain, double volume,
                         double porosity) {
    double mobility = grain->inverse_mass + (1 - porosity) / (porosity * CLV_WATER_DENSITY * volume);
    return 0.5 / (mobility * water->dt);
}

void clv_water_find_drag(const clv_water *water, const clv_water_grain *grain, size_t index) {
    const water_scratch *scratch = &water->scratch;
    double shares = 0, porosity = 0;
    clv_vec3 flow = {0};
    for (size_t k = scratch->grain_starts[index]; k < scratch->grain_starts[index + 1]; k++) {
        const water_neighbour *neighbour = &scratch->to_grains.items[scratch->grain_neighbours[k]];
        const water_site *site = &scratch->sites[neighbour->own];
        double share = water_share(site, neighbour);
        shares += share;
        porosity += share * site->porosity;
        flow = clv_add_scaled(flow, site->velocity, share);
    }
    if (shares > 0) {
        water_wetted *wetted = &scratch->wetted[index];
        porosity = fmax(porosity / shares, 0.25);
        double speed = clv_distance(clv_scale(flow, 1 / shares), grain->velocity);
        wetted->drag = fmin(drag_coefficient(grain->size, porosity, speed, water->world->water.viscosity),
                            drag_limit(water, grain, wetted->volume, porosity));
    }
}
