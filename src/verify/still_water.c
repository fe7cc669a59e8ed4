/* Water at rest, in the endless tank and in a tube. */
#include "verify/cases.h"
#include "verify/tank.h"

static void draw_hydrostatics(clv_figure *figure) {
    clv_figure_theory(figure, "ρ g depth", 0, 0);
    clv_figure_theory(figure, "ρ g depth", 1e3 * TANK_DEPTH * TANK_SPACING,
                      TANK_WEIGHT * TANK_DEPTH * TANK_SPACING);
}

static const clv_figure_kind pressure_figure = {"still-water",
                                                "The pressure in still water",
                                                {"Depth", .unit = "mm"},
                                                {"Pressure", .unit = "Pa"},
                                                .draw_theory = draw_hydrostatics};

static const clv_figure_kind settled_figure = {"settled-water",
                                               "The pressure in water that has stood for 8 s",
                                               {"Depth", .unit = "mm"},
                                               {"Pressure", .unit = "Pa"},
                                               .draw_theory = draw_hydrostatics};

/* The level is where the water's mass would stand at the true density, so it is not read from the run. */
static void check_still_water(clv_rig *rig, double area, const clv_figure_kind *figure, const char *vessel,
                              size_t index) {
    enum { LAYERS = TANK_DEPTH / 2 };
    const clv_water_view *water = &rig->snapshot.water;
    double level = water->mass / (CLV_WATER_DENSITY * area);
    double masses[LAYERS] = {0}, depths[LAYERS] = {0}, pressures[LAYERS] = {0};
    double moment = 0, densest = 0;
    for (const clv_drop *drop = water->drops; drop < water->drops + water->count; drop++) {
        size_t layer = (size_t)fmin(fmax(drop->position.z / level, 0) * LAYERS, LAYERS - 1);
        masses[layer] += drop->mass;
        depths[layer] += drop->mass * (level - drop->position.z);
        pressures[layer] += drop->mass * drop->pressure;
        moment += drop->mass * drop->position.z;
        densest = clv_worse(densest, drop->density);
    }
    clv_trial *trial = rig->trial;
    clv_trial_check(trial,
                    clv_reading_of(1e3 * TANK_DEPTH * TANK_SPACING, 1e3 * level, "mm", clv_within_percent(5)),
                    "%s: level after flooding", vessel);
    clv_worst worst = {0};
    for (size_t i = 0; i < LAYERS; i++) {
        double depth = depths[i] / masses[i], pressure = pressures[i] / masses[i];
        clv_trial_plot(trial, figure, clv_trial_variant_pen(trial, vessel, index), 1e3 * depth, pressure);
        const clv_reading reading =
            clv_reading_of(TANK_WEIGHT * depth, pressure, "Pa", clv_within_percent(5));
        if (i + 1 < LAYERS) {
            clv_worst_add(&worst, reading);
        } else {
            clv_trial_check(trial, reading, "%s: pressure, top layer", vessel);
        }
    }
    clv_trial_check(trial, worst.reading, "%s: pressure, worst of the five below", vessel);
    clv_trial_check(trial, clv_reading_of(CLV_WATER_DENSITY, densest, "kg/m³", clv_within_percent(1)),
                    "%s: density, greatest of any particle", vessel);
    double height = 2 * moment / water->mass;
    clv_trial_check(
        trial,
        clv_reading_of(CLV_WATER_DENSITY, water->mass / (area * height), "kg/m³", clv_within_percent(1)),
        "%s: density, from the height that it fills", vessel);
}

static void check_vessels(clv_trial *trial, double seconds, const clv_figure_kind *figure) {
    const double depth = TANK_DEPTH * TANK_SPACING, radius = 4 * TANK_SPACING;
    clv_shape sphere = clv_make_shape(trial, CLV_SHAPE_SPHERE);
    clv_rig_scene scene = clv_tank_scene(&sphere, depth);
    clv_rig rig;
    clv_rig_start(&rig, trial, &scene);
    clv_tank_flood(&rig, depth);
    clv_tank_settle(&rig);
    clv_rig_wait(&rig, seconds);
    check_still_water(&rig, pow(TANK_SIDE * TANK_SPACING, 2), figure, "endless tank", 0);
    clv_rig_stop(&rig);

    scene.period = (clv_periodic_cell){0};
    clv_rig_start(&rig, trial, &scene);
    const clv_wall tube = {CLV_RIG_TUBE_ID,   CLV_RIG_WALL, CLV_WALL_TUBE,
                           .axis = {0, 0, 1}, radius,       2 * depth};
    clv_rig_apply(&rig, (clv_action){CLV_ADD_WALL, .wall = tube});
    clv_rig_apply(&rig,
                  (clv_action){CLV_FLOOD, .region = {CLV_REGION_CYLINDER, .axis = {0, 0, 1}, radius, depth}});
    clv_tank_settle(&rig);
    clv_rig_wait(&rig, seconds);
    check_still_water(&rig, M_PI * radius * radius, figure, "tube", 1);
    clv_rig_stop(&rig);
    clv_shape_free(&sphere);
}

void clv_verify_still_water(clv_trial *trial) {
    check_vessels(trial, 0, &pressure_figure);
}

/* After some seconds the particles leave the lattice of the flood, and pack as poured water does. */
void clv_verify_settled_water(clv_trial *trial) {
    check_vessels(trial, 7.3, &settled_figure);
}
