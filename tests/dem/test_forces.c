/* Gravity, damping, sinks and the law of Ronkko et al. */
#include "support/wall_rig.h"

static const double size = 0.01;

TEST(a_grain_follows_each_gravity_in_turn) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, size, 1);
    rig.world.gravity.z = -9.81;
    rig_start(&rig);
    const clv_grain grain = rig_grain(&rig, size, (clv_vec3){0});
    rig_add(&rig, &grain, 1);
    rig_step(&rig, 700);
    rig_apply(&rig, (clv_action){CLV_SET_GRAVITY, .gravity = {3, 0, 0}});
    rig_step(&rig, 900);
    assert_vector(rig.view.grains[0].velocity, ((clv_vec3){3 * 900 * rig.dt, 0, -9.81 * 700 * rig.dt}),
                  1e-12);
    rig_free(&rig);
}

TEST(damping_gives_a_terminal_velocity_and_accounts_for_its_work) {
    for (rig_form form = 0; form <= RIG_CUBES; form++) {
        dem_rig rig;
        rig_describe(&rig, rig_soft_sand, size, 1);
        rig_use_form(&rig, form);
        rig.world.careful = true; /* the steps below are counted for that time step */
        rig.world.gravity.z = -9.81;
        rig_start(&rig);
        clv_grain grain = rig_grain(&rig, size, (clv_vec3){0});
        grain.spin.z = 100;
        rig_add(&rig, &grain, 1);
        rig_apply(&rig, (clv_action){CLV_SET_DAMPING, .damping = 20});
        double start_j = rig_energy_account(&rig);
        rig_step(&rig, 3000);
        double left = exp(-20 * 3000 * rig.dt);
        assert_relative(rig.view.grains[0].velocity.z, -9.81 / 20 * (1 - left), 0.002);
        assert_relative(rig.view.grains[0].spin.z, 100 * left, 0.005);
        assert_near(rig_energy_account(&rig), start_j, 0.002 * rig_activity(&rig).dissipated_j);
        const clv_action too_strong = {CLV_SET_DAMPING, .damping = 1 / rig.dt};
        assert_refuses(clv_dem_engine.apply(rig.engine, &too_strong, &error), "damping");
        rig_free(&rig);
    }
}

static void remove_grains(dem_rig *rig, const uint64_t *ids, size_t count) {
    rig_apply(rig, (clv_action){CLV_REMOVE_GRAINS, .removal = {ids, count}});
}

/* Its friction spring holds a grain on a slope. Without it the grain would slip to load a new one. */
TEST(removing_grains_leaves_the_others_springs_alone) {
    for (rig_form form = RIG_CLUMPS; form <= RIG_CUBES; form++) {
        dem_rig rig;
        rig_describe(&rig, rig_soft_sand, size, 1);
        rig_use_form(&rig, form);
        rig.world.gravity = (clv_vec3){1, 0, -9.81};
        rig_start(&rig);
        rig_add_floor(&rig);
        clv_grain grains[3];
        for (int i = 0; i < 3; i++) {
            grains[i] = rig_grain(&rig, size, (clv_vec3){0, 3 * i * size, 0.41 * size});
        }
        rig_add(&rig, grains, 3);
        rig_apply(&rig, (clv_action){CLV_SET_DAMPING, .damping = 200});
        rig_run(&rig, 0.5);
        clv_engine_gauges before = rig_activity(&rig);
        remove_grains(&rig, (const uint64_t[]){grains[0].id, grains[2].id}, 2);
        rig_step(&rig, 1);
        assert_int_equal(rig.view.grain_count, 1);
        assert_int_equal(rig.view.grains[0].id, grains[1].id);
        double weight = 9.81 * grains[1].mass;
        assert_vector(rig_wall(&rig, RIG_FLOOR).force, clv_scale(rig.world.gravity, grains[1].mass),
                      0.005 * weight);
        clv_engine_gauges after = rig_activity(&rig);
        assert_relative(after.elastic_j, before.elastic_j / 3, 0.01);
        assert_relative(after.dissipated_j - before.dissipated_j, 2 * before.elastic_j / 3, 0.01);
        rig_free(&rig);
    }
}

TEST(a_run_of_many_blocks_can_be_emptied_and_filled_again) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, size, 1);
    rig_use_form(&rig, RIG_CLUMPS);
    rig_start(&rig);
    rig_add_floor(&rig);
    rig_add_lattice(&rig, 10, 9, 0, 0.5);
    const clv_grain first = rig.view.grains[0];
    uint64_t ids[300];
    for (size_t round = 0; round < 3; round++) {
        rig_step(&rig, 60);
        for (size_t i = 0; i < 300; i++) {
            ids[i] = rig.view.grains[i].id;
        }
        remove_grains(&rig, ids, 300);
    }
    rig_step(&rig, 5);
    assert_int_equal(rig.view.grain_count, 0);
    const clv_action again = {CLV_REMOVE_GRAINS, .removal = {ids, 1}};
    assert_refuses(clv_dem_engine.apply(rig.engine, &again, &error), "not there to remove");
    const clv_action reused = {CLV_ADD_GRAINS, .grains = {&first, 1}};
    assert_refuses(clv_dem_engine.apply(rig.engine, &reused, &error), "does not come after");
    rig_add_lattice(&rig, 2, 2, 0, 0.5);
    rig_step(&rig, 60);
    assert_int_equal(rig.view.grain_count, 8);
    rig_free(&rig);
}

static void describe_paper(dem_rig *rig) {
    rig_describe(rig, rig_soft_sand, 1.8, 60);
    rig->world.size_max = 2.8;
    rig->world.dem = (clv_dem_options){.law = CLV_LAW_RONKKO, .constants = {100}};
}

/* Equation (29) of the paper, with (20) to (25). */
static void step_as_printed(clv_grain *grains, size_t count) {
    for (clv_grain *grain = grains; grain < grains + count; grain++) {
        clv_vec3 acceleration = clv_add_scaled((clv_vec3){0, 0, -300}, grain->velocity, -5);
        for (const clv_grain *other = grains; other < grains + count; other++) {
            clv_vec3 apart = clv_sub(other->position, grain->position);
            double reach = (grain->size + other->size) / 2;
            double pull = other == grain ? 0 : fmin(0, 1 - reach * reach / clv_dot(apart, apart));
            acceleration = clv_add_scaled(acceleration, apart, (other->fixed ? 200 : 100) * pull);
        }
        grain->velocity = clv_add_scaled(grain->velocity, acceleration, grain->fixed ? 0 : 0.01);
    }
    for (size_t i = 0; i < count; i++) {
        grains[i].position = clv_add_scaled(grains[i].position, grains[i].velocity, 0.01);
    }
}

TEST(the_ronkko_law_follows_the_papers_difference_equations) {
    dem_rig rig;
    describe_paper(&rig);
    rig.world.gravity.z = -300;
    rig_start(&rig);
    assert_relative(rig.dt, 0.01, 1e-12);
    clv_grain grains[13];
    for (int i = 0; i < 13; i++) {
        int row = i / 3;
        clv_vec3 at =
            i < 9 ? (clv_vec3){i % 3 - 1, row - 1, 0} : (clv_vec3){0.1 * (i - 10), 0.3 * sin(i), i - 6.5};
        grains[i] = rig_grain(&rig, i < 9 ? 2.8 : 1.8, at);
        grains[i].fixed = i < 9;
    }
    rig_add(&rig, grains, 13);
    rig_apply(&rig, (clv_action){CLV_SET_DAMPING, .damping = 5});
    for (int step = 0; step < 30; step++) {
        step_as_printed(grains, 13);
    }
    rig_step(&rig, 30);
    for (int i = 0; i < 13; i++) {
        assert_vector(rig.view.grains[i].position, grains[i].position, 1e-4);
    }
    rig_free(&rig);
}

TEST(the_ronkko_law_stores_what_a_wall_takes_and_gives_it_back) {
    clv_mesh sheet = square_sheet(20, 2);
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        dem_rig rig;
        describe_paper(&rig);
        rig.world.dt = 1e-4;
        rig_start(&rig);
        on_mesh ? rig_add_mesh(&rig, &sheet) : rig_add_floor(&rig);
        clv_grain grain = rig_grain(&rig, 1.8, (clv_vec3){0, 0, 0.9});
        grain.velocity = (clv_vec3){1, 0, -10};
        rig_add(&rig, &grain, 1);
        double start_j = rig_energy(&rig);
        rig_step(&rig, 500);
        assert_true(rig_activity(&rig).elastic_j > start_j / 2);
        assert_relative(rig_energy_account(&rig), start_j, 0.002);
        rig_step(&rig, 2000);
        assert_vector(rig.view.grains[0].velocity, ((clv_vec3){1, 0, 10}), 1e-3);
        rig_free(&rig);
    }
    clv_mesh_free(&sheet);
}

TEST(the_ronkko_law_is_refused_for_clumps) {
    dem_rig rig;
    describe_paper(&rig);
    rig_use_form(&rig, RIG_CLUMPS);
    assert_refuses(clv_dem_engine.check(&rig.world, &(clv_notes){0}, &error), "spheres only");
    clv_shape_free(&rig.shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grain_follows_each_gravity_in_turn),
        cmocka_unit_test(damping_gives_a_terminal_velocity_and_accounts_for_its_work),
        cmocka_unit_test(removing_grains_leaves_the_others_springs_alone),
        cmocka_unit_test(a_run_of_many_blocks_can_be_emptied_and_filled_again),
        cmocka_unit_test(the_ronkko_law_follows_the_papers_difference_equations),
        cmocka_unit_test(the_ronkko_law_stores_what_a_wall_takes_and_gives_it_back),
        cmocka_unit_test(the_ronkko_law_is_refused_for_clumps),
    };
    return run_on_both_kernels(tests);
}
