/* Many grains in walls of triangles. */
#include "support/wall_rig.h"

static const double size = 0.01;

static void describe(dem_rig *rig, rig_form form) {
    rig_describe(rig, rig_soft_sand, size, 1.5);
    rig_use_form(rig, form);
    rig->materials[RIG_GRAIN].rolling_friction = rig->materials[RIG_WALL].rolling_friction = 0.1;
    rig->world.size_min = 0.8 * size;
    rig->world.gravity.z = -9.81;
}

/* About the y axis, with nine flat sides. */
static clv_mesh drum_sheet(double radius, double depth) {
    double outline[10][2];
    for (int i = 0; i < 10; i++) {
        outline[i][0] = radius * cos(2 * M_PI * (i % 9) / 9);
        outline[i][1] = radius * sin(2 * M_PI * (i % 9) / 9);
    }
    return extruded_sheet((const double(*)[2])outline, 10, depth);
}

/* A slice between periodic sides, which turns and shakes. */
static void fill_drum(dem_rig *rig, clv_mesh *drum, size_t side, size_t layers) {
    double width = 2.02 * rig->shape.reach * size * (double)side;
    *drum = drum_sheet(0.8 * width, 2 * width);
    rig->world.periodic_cell = (clv_periodic_cell){.low.y = -width / 2, .length.y = width};
    rig_start(rig);
    rig_add_mesh(rig, drum);
    rig_add_lattice(rig, side, layers, -width / 2, 0.3);
    rig_move_wall(rig, RIG_MESH, (clv_wall_motion){.spin.y = 6, .amplitude.z = 0.001, .frequency = 12});
}

TEST(a_drum_keeps_its_grains_and_its_work_is_accounted_for) {
    for (rig_form form = 0; form < RIG_FORM_COUNT; form++) {
        dem_rig rig;
        clv_mesh drum;
        describe(&rig, form);
        fill_drum(&rig, &drum, 4, form == RIG_LUMPS ? 2 : 4);
        double start_j = rig_energy_account(&rig);
        rig_run(&rig, 0.6);
        clv_engine_gauges activity = rig_activity(&rig);
        assert_true(activity.wall_work_j > 0.3 * activity.dissipated_j);
        assert_near(rig_energy_account(&rig), start_j, 0.01 * activity.dissipated_j);
        for (size_t i = 0; i < rig.view.grain_count; i++) {
            assert_below(hypot(rig.view.grains[i].position.x, rig.view.grains[i].position.z),
                         drum.vertices[0].x);
        }
        rig_free(&rig);
        clv_mesh_free(&drum);
    }
}

TEST(a_closed_funnel_carries_the_weight_of_its_grains) {
    clv_mesh funnel = cone_sheet(0, 0.08, 0.1, 48);
    for (rig_form form = 0; form < RIG_FORM_COUNT; form++) {
        dem_rig rig;
        describe(&rig, form);
        rig_start(&rig);
        rig_add_mesh(&rig, &funnel);
        rig_add_lattice(&rig, 3, 3, 0.04, 0.1);
        rig_run(&rig, 0.3);
        rig_apply(&rig, (clv_action){CLV_SET_DAMPING, .damping = 100});
        rig_run(&rig, 0.3);
        clv_vec3 weight = {0};
        for (size_t i = 0; i < rig.view.grain_count; i++) {
            weight = clv_add_scaled(weight, rig.world.gravity, rig.view.grains[i].mass);
            assert_true(rig.view.grains[i].position.z > 0);
        }
        assert_vector(rig_wall(&rig, RIG_MESH).force, weight, 0.002 * clv_length(weight));
        rig_free(&rig);
    }
    clv_mesh_free(&funnel);
}

static uint64_t hash_of_drum(rig_form form, int threads, clv_wall_state *wall) {
    dem_rig rig;
    clv_mesh drum;
    describe(&rig, form);
    rig.world.threads = threads;
    fill_drum(&rig, &drum, form == RIG_SPHERES ? 21 : 11, 11);
    rig_apply(&rig, (clv_action){CLV_SET_DAMPING, .damping = 1});
    for (size_t round = 1; round <= 4; round++) {
        rig_run(&rig, 0.025);
        if (threads > 1) {
            rig_view_contacts(&rig);
        }
        rig_apply(&rig, (clv_action){CLV_REMOVE_GRAINS, .removal = {&rig.view.grains[100 * round].id, 1}});
    }
    *wall = rig_wall(&rig, RIG_MESH);
    uint64_t hash = clv_snapshot_hash(&rig.view);
    rig_free(&rig);
    clv_mesh_free(&drum);
    return hash;
}

TEST(neither_threads_nor_looking_change_a_bit) {
    for (rig_form form = 0; form <= RIG_CUBES; form++) {
        clv_wall_state walls[2];
        assert_int_equal(hash_of_drum(form, 1, &walls[0]), hash_of_drum(form, 3, &walls[1]));
        assert_true(clv_length(walls[0].impulse) > 0);
        assert_vector(walls[0].angular_impulse, walls[1].angular_impulse, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drum_keeps_its_grains_and_its_work_is_accounted_for),
        cmocka_unit_test(a_closed_funnel_carries_the_weight_of_its_grains),
        cmocka_unit_test(neither_threads_nor_looking_change_a_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
