/* One or two grains against mechanics: falling, slipping, rolling and tumbling. */
#include "support/dem_rig.h"

static const double gravity = 9.81;
static const clv_material rock = {.density = 2650, .friction = 0.5, .restitution = 0.5, 70e9, 0.25};

/* One step adds less to this velocity than a float could hold. */
TEST(fine_stiff_grains_fall_freely) {
    dem_rig rig;
    rig_describe(&rig, rock, 0.3e-3, 2);
    rig.world.gravity.z = -gravity;
    rig_start(&rig);
    clv_grain grain = rig_grain(&rig, 0.3e-3, (clv_vec3){0, 0, 1});
    grain.velocity.z = -1.5;
    rig_add(&rig, &grain, 1);
    rig_step(&rig, 20000);
    double time = 20000 * rig.dt;
    assert_relative(-1.5 - rig.view.grains->velocity.z, gravity * time, 0.001);
    assert_relative(1 - 1.5 * time - rig.view.grains->position.z, gravity * time * time / 2, 0.001);
    rig_free(&rig);
}

static void tilt_gravity(dem_rig *rig, double slope, double bearing) {
    rig->world.gravity =
        clv_scale((clv_vec3){sin(slope) * cos(bearing), sin(slope) * sin(bearing), -cos(slope)}, gravity);
}

/* The acceleration down the slope, once the start has died away. */
static double acceleration_on_slope(dem_rig *rig, double height) {
    rig_start(rig);
    rig_add_floor(rig);
    const clv_grain grain = rig_grain(rig, rig->world.size_min, (clv_vec3){0, 0, height});
    rig_add(rig, &grain, 1);
    clv_vec3 down = clv_normalise((clv_vec3){rig->world.gravity.x, rig->world.gravity.y, 0});
    rig_run(rig, 0.4);
    double before = clv_dot(rig->view.grains->velocity, down);
    rig_run(rig, 0.1);
    double after = clv_dot(rig->view.grains->velocity, down);
    rig_free(rig);
    return (after - before) / 0.1;
}

static double sledge_acceleration(double slope, double bearing) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.03, 1);
    rig_use_clumps(&rig, 3);
    for (int i = 0; i < 3; i++) {
        double angle = 2 * M_PI * i / 3;
        rig.shape.spheres[i] = (clv_sphere){{0.55 * cos(angle), 0.55 * sin(angle), 0}, 0.1};
    }
    tilt_gravity(&rig, slope, bearing);
    return acceleration_on_slope(&rig, 0.003);
}

TEST(a_sledge_slips_at_the_friction_angle_in_any_direction) {
    double below = atan(0.5) - clv_radians(0.3);
    double above = atan(0.5) + clv_radians(0.3);
    for (int degrees = 0; degrees < 180; degrees += 45) {
        assert_near(sledge_acceleration(below, clv_radians(degrees)), 0, 1e-4);
        assert_relative(sledge_acceleration(above, clv_radians(degrees)),
                        gravity * (sin(above) - 0.5 * cos(above)), 0.02);
    }
}

static double ball_acceleration(double slope, double rolling_friction) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.01, 1);
    rig.materials[RIG_WALL].rolling_friction = rolling_friction;
    tilt_gravity(&rig, slope, 1);
    return acceleration_on_slope(&rig, 0.005);
}

TEST(a_ball_rolls_down_a_slope_against_its_rolling_friction) {
    assert_relative(ball_acceleration(0.2, 0), 5.0 / 7 * gravity * sin(0.2), 0.002);
    assert_relative(ball_acceleration(0.2, 0.1), 5.0 / 7 * gravity * (sin(0.2) - 0.1 * cos(0.2)), 0.005);
    assert_near(ball_acceleration(atan(0.1) - clv_radians(0.3), 0.1), 0, 1e-4);
}

TEST(rolling_friction_stops_rolling_and_leaves_twisting) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.01, 1);
    rig.materials[RIG_WALL].rolling_friction = 0.1;
    rig.world.gravity.z = -gravity;
    rig_start(&rig);
    rig_add_floor(&rig);
    clv_grain grain = rig_grain(&rig, 0.01, (clv_vec3){0, 0, 0.005});
    grain.velocity.x = 0.2;
    grain.spin = (clv_vec3){0, 0.2 / 0.005, 3};
    rig_add(&rig, &grain, 1);
    rig_run(&rig, 0.5);
    assert_relative(rig.view.grains->position.x, 0.2 * 0.2 / (2 * 5.0 / 7 * 0.1 * gravity), 0.01);
    assert_below(clv_length(rig.view.grains->velocity), 1e-6);
    assert_relative(rig.view.grains->spin.z, 3, 1e-4);
    rig_free(&rig);
}

static void spin_up(dem_rig *rig, clv_vec3 inertia, clv_vec3 spin) {
    rig_describe(rig, rig_soft_sand, 0.03, 1);
    rig_use_clumps(rig, 5);
    rig->shape.inertia = inertia;
    rig->world.dt = 1e-4;
    rig_start(rig);
    clv_grain grain = rig_grain(rig, 0.03, (clv_vec3){0});
    grain.spin = spin;
    rig_add(rig, &grain, 1);
}

TEST(a_grain_tumbles_about_its_middle_axis_and_keeps_momentum_and_energy) {
    dem_rig rig;
    spin_up(&rig, (clv_vec3){0.075, 0.11, 0.13}, (clv_vec3){0.5, 40, 0.5});
    clv_vec3 momentum = rig_angular_momentum(&rig);
    double energy = rig_energy(&rig);
    double lowest = 1;
    for (int i = 0; i < 50; i++) {
        rig_run(&rig, 0.04);
        assert_below(clv_distance(rig_angular_momentum(&rig), momentum), 1e-3 * clv_length(momentum));
        assert_relative(rig_energy(&rig), energy, 1e-4);
        lowest = fmin(lowest, clv_rotate(rig.view.grains->orientation, (clv_vec3){0, 1, 0}).y);
    }
    assert_below(lowest, -0.99);
    rig_free(&rig);
}

TEST(the_axis_of_a_symmetric_top_circles_its_momentum) {
    dem_rig rig;
    spin_up(&rig, (clv_vec3){0.06, 0.12, 0.12}, (clv_vec3){20, 0, 10});
    clv_vec3 momentum = rig_angular_momentum(&rig);
    double rate = clv_length(momentum) / clv_grain_inertia(rig.view.grains, &rig.shape).z;
    rig_run(&rig, 1);
    clv_vec3 expected = clv_rotate(clv_quat_about(clv_normalise(momentum), rate), (clv_vec3){1, 0, 0});
    assert_below(clv_distance(clv_rotate(rig.view.grains->orientation, (clv_vec3){1, 0, 0}), expected), 1e-4);
    rig_free(&rig);
}

TEST(colliding_clumps_keep_their_angular_momentum) {
    dem_rig rig;
    clv_material material = rig_soft_sand;
    material.rolling_friction = 0.2;
    rig_describe(&rig, material, 0.03, 1);
    rig_use_clumps(&rig, 20);
    rig_start(&rig);
    rig_add_lattice(&rig, 3, 3, 0, 0.5);
    clv_vec3 before = rig_angular_momentum(&rig);
    double energy = rig_energy(&rig);
    rig_run(&rig, 0.2);
    assert_below(rig_energy(&rig), 0.95 * energy);
    assert_below(clv_distance(rig_angular_momentum(&rig), before), 1e-3 * clv_length(before));
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fine_stiff_grains_fall_freely),
        cmocka_unit_test(a_sledge_slips_at_the_friction_angle_in_any_direction),
        cmocka_unit_test(a_ball_rolls_down_a_slope_against_its_rolling_friction),
        cmocka_unit_test(rolling_friction_stops_rolling_and_leaves_twisting),
        cmocka_unit_test(a_grain_tumbles_about_its_middle_axis_and_keeps_momentum_and_energy),
        cmocka_unit_test(the_axis_of_a_symmetric_top_circles_its_momentum),
        cmocka_unit_test(colliding_clumps_keep_their_angular_momentum),
    };
    return run_on_both_kernels(tests);
}
