/* What the DEM refuses, what it says it approximates, and how it fails. */
#include "support/dem_rig.h"

#include "base/memory.h"
#include "engines/dem/laws/contact_law.h"
#include "engines/dem/time_step.h"

static void check_note(const dem_rig *rig, const char *part) {
    clv_notes notes = {0};
    assert_succeeds(clv_dem_engine.check(&rig->world, &notes, &error));
    assert_int_equal(notes.count, part ? 1 : 0);
    if (part) {
        assert_contains(notes.items[0], part);
    }
    clv_notes_free(&notes);
}

TEST(check_names_what_it_cannot_honour) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.005, 2);
    check_note(&rig, NULL);
    assert_below(clv_dem_engine.longest_step(&rig.world), 1e-3);
    rig.materials[RIG_GRAIN].restitution = 0;
    check_note(&rig, "0.135");

    clv_notes notes = {0};
    rig.world.dem.law = CLV_LAW_LINEAR;
    assert_refuses(clv_dem_engine.check(&rig.world, &notes, &error), "dem.stiffness");
    rig.shape.kind = CLV_SHAPE_PARTS;
    assert_refuses(clv_dem_engine.check(&rig.world, &notes, &error), "dem.shape");
    rig_free(&rig);
}

TEST(bad_actions_are_refused_and_change_nothing) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.005, 2);
    rig_start(&rig);
    clv_grain grains[2] = {rig_grain(&rig, 0.005, (clv_vec3){0})};
    grains[1] = grains[0];
    const clv_action add = {CLV_ADD_GRAINS, .grains = {grains, 2}};
    assert_refuses(clv_dem_engine.apply(rig.engine, &add, &error), "does not come after");
    grains[1] = rig_grain(&rig, 0.005, (clv_vec3){NAN, 0, 0});
    assert_refuses(clv_dem_engine.apply(rig.engine, &add, &error), "not finite");
    const clv_action removal = {CLV_REMOVE_WALL, .wall_change.id = 7};
    assert_refuses(clv_dem_engine.apply(rig.engine, &removal, &error), "no wall 7");
    rig_add_floor(&rig);
    rig_step(&rig, 3);
    assert_int_equal(rig.view.grain_count, 0);
    rig_free(&rig);
}

TEST(contacts_are_known_before_the_first_step_and_go_with_their_wall) {
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.01, 1);
    rig_start(&rig);
    rig_add_floor(&rig);
    const clv_grain grain = rig_grain(&rig, 0.01, (clv_vec3){0, 0, 0.0049});
    rig_add(&rig, &grain, 1);
    double modulus = 1e7 / (2 * (1 - 0.3 * 0.3));
    assert_near(rig_activity(&rig).contacts, 1, 0);
    assert_relative(rig_activity(&rig).elastic_j, 8.0 / 15 * modulus * sqrt(0.005) * pow(1e-4, 2.5), 1e-5);
    rig_step(&rig, 1);
    assert_relative(rig_activity(&rig).overlap_max, 0.01, 1e-5);
    rig_apply(&rig, (clv_action){CLV_REMOVE_WALL, .wall_change.id = RIG_FLOOR});
    rig_view_contacts(&rig);
    assert_int_equal(rig.view.contact_count, 0);
    rig_free(&rig);
}

TEST(too_long_a_step_fails_cleanly) {
    for (size_t spheres = 1; spheres <= 20; spheres += 19) {
        dem_rig rig;
        rig_describe(&rig, rig_soft_sand, 0.005, 2);
        if (spheres > 1) {
            rig_use_clumps(&rig, spheres);
        }
        rig.world.gravity.z = -9.81;
        rig.world.dt = 1e-3;
        rig_start(&rig);
        rig_add_floor(&rig);
        rig_add_lattice(&rig, 4, 6, 0, 0.1);
        clv_error error = {0};
        assert_false(clv_dem_engine.advance(rig.engine, 2000, &error));
        assert_int_equal(error.status, CLV_FAILED);
        assert_contains(error.message, "unstable");
        assert_false(clv_dem_engine.advance(rig.engine, 1, &error));
        rig_free(&rig);
    }
}

TEST(a_grain_far_away_disturbs_nothing) {
    double dissipated[2];
    for (int flung = 0; flung < 2; flung++) {
        dem_rig rig;
        rig_describe(&rig, rig_soft_sand, 0.005, 2);
        rig_start(&rig);
        rig_add_lattice(&rig, 5, 5, 0, 0.5);
        const clv_grain far = rig_grain(&rig, 0.005, (clv_vec3){-1e15, 1e9, -1e200});
        rig_add(&rig, &far, (size_t)flung);
        rig_run(&rig, 0.005);
        dissipated[flung] = rig_activity(&rig).dissipated_j;
        rig_free(&rig);
    }
    assert_below(0, dissipated[0]);
    assert_relative(dissipated[1], dissipated[0], 1e-4);
}

static void describe_dead_grains(dem_rig *rig, size_t spheres, bool careful) {
    clv_material material = rig_soft_sand;
    material.restitution = 0;
    rig_describe(rig, material, 0.03, 2);
    if (spheres > 1) {
        rig_use_clumps(rig, spheres);
    }
    rig->world.careful = careful;
}

static double step_of_dead_grains(size_t spheres, bool careful, double water_content) {
    dem_rig rig;
    describe_dead_grains(&rig, spheres, careful);
    rig.world.soil.wettest = water_content;
    double dt = clv_dem_time_step(&rig.world);
    rig_free(&rig);
    return dt;
}

TEST(dry_clumps_take_a_longer_step_unless_careful) {
    assert_below(1.99 * step_of_dead_grains(20, true, 0), step_of_dead_grains(20, false, 0));
    assert_near(step_of_dead_grains(20, false, 0.1), step_of_dead_grains(20, true, 0.1), 0);
    assert_near(step_of_dead_grains(1, false, 0), step_of_dead_grains(1, true, 0), 0);
}

static dem_coefficients coefficients_of_dead_clumps(bool careful, double dt) {
    dem_rig rig;
    describe_dead_grains(&rig, 20, careful);
    rig.world.dt = dt;
    dem_material_pairs pairs;
    assert_succeeds(clv_dem_material_pairs_create(&rig.world, &pairs, &error));
    dem_coefficients coefficients = pairs.on_grain[0];
    clv_dem_material_pairs_free(&pairs);
    rig_free(&rig);
    return coefficients;
}

TEST(only_the_sliding_dashpot_is_weakened_and_alike_at_any_step) {
    const dem_coefficients careful = coefficients_of_dead_clumps(true, 0);
    const double steps[] = {0, 1e-7, 1e-4};
    for (size_t i = 0; i < CLV_COUNT_OF(steps); i++) {
        const dem_coefficients usual = coefficients_of_dead_clumps(false, steps[i]);
        assert_near(usual.normal_damping, careful.normal_damping, 0);
        assert_relative(usual.sliding_damping, 0.1 * careful.sliding_damping, 1e-9);
    }
}

/* The hardest case for the automatic step: many spheres touch at once, with the strongest damping. */
TEST(fine_clumps_settle_at_the_automatic_step) {
    dem_rig rig;
    clv_material material = rig_soft_sand;
    material.restitution = 0;
    material.rolling_friction = 0.3;
    rig_describe(&rig, material, 0.03, 1);
    rig_use_clumps(&rig, 754);
    rig.world.gravity.z = -9.81;
    rig_start(&rig);
    rig_add_floor(&rig);
    const clv_grain grain = rig_grain(&rig, 0.03, (clv_vec3){0, 0, 0.06});
    rig_add(&rig, &grain, 1);
    rig_run(&rig, 0.3);
    assert_below(3, rig_activity(&rig).contacts);
    assert_below(clv_length(rig.view.grains->velocity), 1e-3);
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_names_what_it_cannot_honour),
        cmocka_unit_test(bad_actions_are_refused_and_change_nothing),
        cmocka_unit_test(contacts_are_known_before_the_first_step_and_go_with_their_wall),
        cmocka_unit_test(too_long_a_step_fails_cleanly),
        cmocka_unit_test(a_grain_far_away_disturbs_nothing),
        cmocka_unit_test(dry_clumps_take_a_longer_step_unless_careful),
        cmocka_unit_test(only_the_sliding_dashpot_is_weakened_and_alike_at_any_step),
        cmocka_unit_test(fine_clumps_settle_at_the_automatic_step),
    };
    return run_on_both_kernels(tests);
}
