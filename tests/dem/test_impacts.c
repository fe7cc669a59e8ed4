/* Single impacts against Hertz's theory and rigid-body theory. The numbered cases are Chung and Ooi's (2011).
 */
#include "base/memory.h"
#include "support/dem_rig.h"

static const clv_material glass = {.density = 2800, .friction = 0.35, .restitution = 1, 48e9, 0.2};
static const clv_material alumina = {.density = 4000, .friction = 0.092, .restitution = 0.98, 380e9, 0.23};
static const clv_material steel = {.density = 7850, .friction = 0.3, .restitution = 1, 208e9, 0.3};
static const clv_material aluminium = {.density = 2700, .friction = 0.4, .restitution = 0.5, 70e9, 0.33};

typedef struct impact {
    double duration, overlap, force;
} impact;

static impact follow_impact(dem_rig *rig) {
    impact seen = {0};
    for (int step = 0; step < 100000; step++) {
        rig_step(rig, 1);
        rig_view_contacts(rig);
        if (rig->view.contact_count > 0) {
            const clv_contact *contact = rig->view.contacts;
            seen.duration += rig->dt;
            seen.overlap = fmax(seen.overlap, contact->overlap);
            seen.force = fmax(seen.force, clv_dot(contact->force, contact->normal));
        } else if (seen.duration > 0) {
            rig_step(rig, 2);
            return seen;
        }
    }
    fail_test("the impact never ended", __FILE__, __LINE__);
}

/* A sphere that meets the floor after `delay` steps. */
static void throw_at_floor(dem_rig *rig, clv_vec3 velocity, clv_vec3 spin, double delay) {
    double size = rig->world.size_min;
    rig_start(rig);
    rig_add_floor(rig);
    clv_grain grain = rig_grain(rig, size, (clv_vec3){0, 0, size / 2 - delay * velocity.z * rig->dt});
    grain.velocity = velocity;
    grain.spin = spin;
    rig_add(rig, &grain, 1);
}

/* The smallest and the largest sphere, closing along x at speed_max. */
static void aim_pair(dem_rig *rig, clv_grain *pair, double delay) {
    const clv_world *world = &rig->world;
    rig_start(rig);
    pair[0] = rig_grain(rig, world->size_min, (clv_vec3){-world->size_min / 2, 0, 0});
    pair[1] = rig_grain(rig, world->size_max,
                        (clv_vec3){world->size_max / 2 + delay * world->speed_max * rig->dt, 0, 0});
    pair[0].velocity.x = world->speed_max / 2;
    pair[1].velocity.x = -world->speed_max / 2;
}

TEST(case_1_two_elastic_spheres_follow_hertz) {
    dem_rig rig;
    rig_describe(&rig, glass, 0.02, 20);
    rig.world.dt = 1e-7;
    clv_grain pair[2];
    aim_pair(&rig, pair, 1.5);
    rig_add(&rig, pair, 2);
    impact seen = follow_impact(&rig);
    assert_relative(seen.duration, 40.34e-6, 0.01);
    assert_relative(seen.overlap, 274.1e-6, 0.01);
    assert_relative(seen.force, 10697, 0.01);
    rig_free(&rig);
}

TEST(case_2_a_sphere_on_a_rigid_plane_follows_hertz) {
    dem_rig rig;
    rig_describe(&rig, (clv_material){.density = 2699, .restitution = 1, 70e9, 0.3}, 0.2, 0.2);
    rig.materials[RIG_WALL].young = 1e20;
    rig.world.dt = 2e-6;
    throw_at_floor(&rig, (clv_vec3){0, 0, -0.2}, (clv_vec3){0}, 1.5);
    impact seen = follow_impact(&rig);
    assert_relative(seen.duration, 731.7e-6, 0.01);
    assert_relative(seen.overlap, 49.72e-6, 0.01);
    assert_relative(seen.force, 11370, 0.01);
    rig_free(&rig);
}

static double measure_rebound(clv_dem_law law, double restitution, double size_ratio, double delay) {
    dem_rig rig;
    clv_material material = alumina;
    material.restitution = restitution;
    rig_describe(&rig, material, 0.005, 3.9);
    rig.world.dem = (clv_dem_options){.law = law, .constants = {1e8}};
    if (size_ratio == 0) {
        throw_at_floor(&rig, (clv_vec3){0, 0, -3.9}, (clv_vec3){0}, delay);
    } else {
        rig.world.size_max *= size_ratio;
        clv_grain pair[2];
        aim_pair(&rig, pair, delay);
        rig_add(&rig, pair, 2);
    }
    follow_impact(&rig);
    const clv_grain *grains = rig.view.grains;
    double parting = size_ratio == 0 ? grains[0].velocity.z : grains[1].velocity.x - grains[0].velocity.x;
    rig_free(&rig);
    return parting / 3.9;
}

/* At the automatic time step and the fastest speed, whenever in a step the two meet. */
TEST(case_3_the_rebound_is_the_restitution_asked_for) {
    const double size_ratios[] = {0 /* the floor */, 1, 3};
    for (clv_dem_law law = CLV_LAW_HERTZ; law <= CLV_LAW_LINEAR; law++) {
        for (int tenths = 2; tenths <= 9; tenths++) {
            for (size_t i = 0; i < CLV_COUNT_OF(size_ratios); i++) {
                for (int phase = 0; phase < 5; phase++) {
                    double measured = measure_rebound(law, tenths / 10.0, size_ratios[i], 1.1 + phase / 5.0);
                    assert_near(measured, tenths / 10.0, 0.01);
                }
            }
        }
    }
}

TEST(no_restitution_rebounds_as_critical_damping_does) {
    assert_near(measure_rebound(CLV_LAW_HERTZ, 0, 1, 1.5), exp(-2), 0.01);
    assert_near(measure_rebound(CLV_LAW_LINEAR, 0.05, 0, 1.5), exp(-2), 0.01);
}

/* While the contact slides throughout, the tangential impulse is the friction times the normal one. */
static void check_sliding_impact(clv_material material, double size, clv_vec3 velocity, double spin) {
    dem_rig rig;
    rig_describe(&rig, material, size, -velocity.z);
    throw_at_floor(&rig, velocity, (clv_vec3){0, spin, 0}, 1.5);
    follow_impact(&rig);
    double change = material.friction * (1 + material.restitution) * -velocity.z;
    assert_relative(velocity.x - rig.view.grains->velocity.x, change, 0.01);
    assert_relative((rig.view.grains->spin.y - spin) * size / 2, 2.5 * change, 0.01);
    rig_free(&rig);
}

TEST(cases_4_to_6_oblique_and_spinning_impacts_slide) {
    for (int degrees = 40; degrees <= 80; degrees += 20) {
        double angle = clv_radians(degrees);
        check_sliding_impact(alumina, 0.005, (clv_vec3){3.9 * sin(angle), 0, -3.9 * cos(angle)}, 0);
    }
    check_sliding_impact(steel, 2e-5, (clv_vec3){20, 0, -5}, 0);
    check_sliding_impact(aluminium, 0.2, (clv_vec3){0, 0, -0.2}, -10);
}

TEST(case_7_opposite_spins_pass_unchanged) {
    dem_rig rig;
    rig_describe(&rig, aluminium, 0.2, 0.4);
    clv_grain pair[2];
    aim_pair(&rig, pair, 1.5);
    pair[0].spin.z = 8;
    pair[1].spin.z = -8;
    rig_add(&rig, pair, 2);
    follow_impact(&rig);
    assert_near(rig.view.grains[0].velocity.y, 0, 1e-6);
    assert_near(rig.view.grains[0].spin.z, 8, 1e-5);
    assert_near(rig.view.grains[1].spin.z, -8, 1e-5);
    rig_free(&rig);
}

/* The pair takes the lower friction and restitution, which here are the small sphere's. */
TEST(case_8_a_heavy_sphere_of_another_material_acts_as_a_wall) {
    dem_rig rig;
    rig_describe(&rig, aluminium, 0.2, 0.2);
    rig.materials[RIG_OTHER_GRAIN] = (clv_material){2.7e6, .friction = 0.9, .restitution = 0.9, 70e9, 0.33};
    rig.world.material_count = RIG_MATERIAL_COUNT;
    rig.world.size_max = 1;
    clv_grain pair[2];
    aim_pair(&rig, pair, 1.5);
    pair[0].spin.z = 10;
    pair[1].material = RIG_OTHER_GRAIN;
    pair[1].mass *= 1000;
    rig_add(&rig, pair, 2);
    follow_impact(&rig);
    assert_relative(rig.view.grains[0].velocity.y, -0.4 * 1.5 * 0.2, 0.01);
    assert_relative((10 - rig.view.grains[0].spin.z) * 0.1, 2.5 * 0.4 * 1.5 * 0.2, 0.01);
    rig_free(&rig);
}

static clv_vec3 bounce_off_tube(clv_vec3 position, clv_vec3 velocity) {
    dem_rig rig;
    rig_describe(&rig, glass, 0.01, 1);
    rig_start(&rig);
    rig_add_tube(&rig, 0.1, 0.2);
    clv_grain grain = rig_grain(&rig, 0.01, position);
    grain.velocity = velocity;
    rig_add(&rig, &grain, 1);
    follow_impact(&rig);
    clv_vec3 after = rig.view.grains->velocity;
    rig_free(&rig);
    return after;
}

TEST(a_tube_is_solid_from_both_sides_and_at_its_rims) {
    assert_near(bounce_off_tube((clv_vec3){0.094, 0, 0.1}, (clv_vec3){1, 0, 0}).x, -1, 0.005);
    assert_near(bounce_off_tube((clv_vec3){0, 0.106, 0.1}, (clv_vec3){0, -1, 0}).y, 1, 0.005);
    assert_near(bounce_off_tube((clv_vec3){0.1, 0, 0.206}, (clv_vec3){0, 0, -1}).z, 1, 0.005);
    clv_vec3 slanted = bounce_off_tube((clv_vec3){0.1 - 0.0036, 0, -0.0048}, (clv_vec3){0.6, 0, 0.8});
    assert_below(clv_distance(slanted, (clv_vec3){-0.6, 0, -0.8}), 0.005);
}

TEST(a_moving_wall_strikes_a_grain_and_accounts_for_the_work) {
    dem_rig rig;
    rig_describe(&rig, glass, 0.01, 1);
    rig_start(&rig);
    rig_add_floor(&rig);
    const clv_grain grain = rig_grain(&rig, 0.01, (clv_vec3){0, 0, 0.02});
    rig_add(&rig, &grain, 1);
    rig_apply(&rig, (clv_action){CLV_MOVE_WALL, .wall_change = {RIG_FLOOR, .motion.velocity = {0, 0, 1}}});
    follow_impact(&rig);
    assert_relative(rig.view.grains->velocity.z, 2, 0.002);
    assert_relative(rig_activity(&rig).wall_work_j, 2 * grain.mass, 0.002);
    rig_free(&rig);
}

TEST(a_fixed_grain_stays_and_returns_the_blow) {
    dem_rig rig;
    rig_describe(&rig, aluminium, 0.01, 1);
    clv_grain pair[2];
    aim_pair(&rig, pair, 1.5);
    pair[1].fixed = true;
    rig_add(&rig, pair, 2);
    follow_impact(&rig);
    assert_near(rig.view.grains[0].velocity.x / 0.5, -0.5, 0.01);
    assert_near(clv_distance(rig.view.grains[1].position, pair[1].position), 0, 0);
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_1_two_elastic_spheres_follow_hertz),
        cmocka_unit_test(case_2_a_sphere_on_a_rigid_plane_follows_hertz),
        cmocka_unit_test(case_3_the_rebound_is_the_restitution_asked_for),
        cmocka_unit_test(no_restitution_rebounds_as_critical_damping_does),
        cmocka_unit_test(cases_4_to_6_oblique_and_spinning_impacts_slide),
        cmocka_unit_test(case_7_opposite_spins_pass_unchanged),
        cmocka_unit_test(case_8_a_heavy_sphere_of_another_material_acts_as_a_wall),
        cmocka_unit_test(a_tube_is_solid_from_both_sides_and_at_its_rims),
        cmocka_unit_test(a_moving_wall_strikes_a_grain_and_accounts_for_the_work),
        cmocka_unit_test(a_fixed_grain_stays_and_returns_the_blow),
    };
    return run_on_both_kernels(tests);
}
