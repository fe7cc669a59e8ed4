#include "verify/tank.h"

clv_rig_scene clv_tank_scene(const clv_shape *shape, double depth) {
    clv_material stone = clv_soft_stone();
    stone.young = 1e6;
    stone.diffusivity = 1e-5;
    return (clv_rig_scene){.shapes = shape,
                           .shape_count = 1,
                           .materials = {stone},
                           .gravity = {0, 0, -CLV_RIG_GRAVITY},
                           .size_min = TANK_SIZE,
                           .speed_max = sqrt(2 * CLV_RIG_GRAVITY * depth),
                           .floor = true,
                           .period = {.length = {TANK_SIDE * TANK_SPACING, TANK_SIDE * TANK_SPACING, 0}},
                           .soil = {.in_water = true, .wet_limit = 0.05, .saturation = 0.25},
                           .water = {.spacing = TANK_SPACING, .viscosity = TANK_VISCOSITY}};
}

void clv_tank_flood(clv_rig *rig, double depth) {
    const clv_vec3 sides = rig->world.periodic_cell.length;
    clv_rig_apply(rig,
                  (clv_action){CLV_FLOOD, .region = {CLV_REGION_BOX, .high = {sides.x, sides.y, depth}}});
}

void clv_tank_settle(clv_rig *rig) {
    clv_rig_apply(rig, (clv_action){CLV_SET_DAMPING, .damping = 30});
    clv_rig_wait(rig, 0.4);
    clv_rig_apply(rig, (clv_action){CLV_SET_DAMPING, .damping = 0});
    clv_rig_wait(rig, 0.3);
}

clv_vec3 clv_momentum_of_water(const clv_water_view *water) {
    clv_vec3 sum = {0};
    for (size_t i = 0; i < water->count; i++) {
        sum = clv_add_scaled(sum, water->drops[i].velocity, water->drops[i].mass);
    }
    return sum;
}

void clv_tank_add_lattice(clv_rig *rig, size_t side, size_t layers, double base, bool fixed) {
    double pitch = TANK_SIDE * TANK_SPACING / (double)side;
    for (size_t i = 0; i < side * side * layers; i++) {
        const size_t at[3] = {i % side, i / side % side, i / side / side};
        clv_vec3 place = {((double)at[0] + 0.3) * pitch, ((double)at[1] + 0.4) * pitch,
                          base + (double)at[2] * pitch};
        clv_rig_add(rig, (clv_grain){.size = TANK_SIZE, .position = place, .fixed = fixed});
    }
}
