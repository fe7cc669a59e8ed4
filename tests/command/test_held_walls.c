/* A study of the grains must not measure the floor. Two runs with one state hash are the same to the bit. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "api/scenario.h"
#include "colluvia/colluvia.h"
#include "support/process.h"

#define QUICKLY " --json --threads 1 --out out --overwrite"

/* Every coefficient differs from its default, so that a held value can only be the scenario's. */
#define MATERIAL                                                                                             \
    "material: {friction: 0.4, restitution: 0.2, young: 1 MPa, poisson: 0.25, rolling_friction: 0.1}\n"
#define GRAINS "source: sphere, size: [9 mm, 11 mm], count: 12"
#define COLUMN "experiment: {radius: 15 mm, duration: 0.05 s}\nca: {cells: 32}\n"

static int write_scenarios(void **state) {
    (void)state;
    scratch_file("column.yaml", "grains: {" GRAINS "}\n" MATERIAL COLUMN);
    scratch_file("mixture.yaml", "grains: {" GRAINS ", mixture: [{share: 1}]}\n" MATERIAL COLUMN);
    scratch_file("channel.yaml",
                 "grains: {" GRAINS "}\n" MATERIAL
                 "experiment: {type: planar-collapse, length: 25 mm, width: 25 mm, duration: 0.05 s}\n");
    scratch_file("graded.yaml", "grains: {source: sphere, mixture: [{share: 50, size: 4 mm}, "
                                "{share: 50, size: 24 mm}]}\nca: {cells: 32}\n");
    /* A ball on a plane of 45 degrees, where it slips at any friction under 2/7. */
    scratch_file("slope.yaml",
                 "grains: {source: sphere, size: 10 mm}\n"
                 "material: {friction: 0.1, young: 10 MPa}\n"
                 "stages:\n"
                 "  - plane: {name: floor, facing: [1, 0, 1]}\n"
                 "  - fill: {radius: 6 mm, height: 11 mm, at: [0, 0, 8 mm], count: 1}\n"
                 "  - run: 0.2 s\n"
                 "  - note: {x0: com_x, t0: time}\n"
                 "  - run: 0.1 s\n"
                 "  - note: {x1: com_x, t1: time}\n"
                 "  - run: 0.1 s\n"
                 "  - report: {along_x: 2 * ((com_x - x1) / (time - t1) - (x1 - x0) / (t1 - t0)) / "
                 "(time - t0) / gravity}\n");
    return 0;
}

typedef struct state_hash {
    char string[32];
} state_hash;

static state_hash hash_of(const outcome *result, size_t run) {
    state_hash hash;
    snprintf(hash.string, sizeof hash.string, "%s", string_in(run_in(result, run), "state_hash"));
    return hash;
}

static const json_t *held_in(const outcome *result) {
    return json_object_get(json_object_get(result->json, "sweep"), "held");
}

/* It slides at g (sin a - mu cos a), of which the share cos a is along x, and mu is the floor's. */
TEST(a_ball_slides_as_the_scenarios_floor_lets_it_whatever_the_grains_friction) {
    const outcome *result =
        colluvia("sweep slope.yaml --vary material.friction=0.02,0.25" QUICKLY " --engines bullet,dem");
    for (size_t i = 0; i < 4; i++) {
        assert_relative(number_in(run_in(result, i), "along_x"), (1 - 0.1) / 2, 0.01);
    }
    assert_int_equal(json_object_size(held_in(result)), 1);
    result = colluvia(
        "sweep slope.yaml --vary material.friction=0.02 --vary floor.friction=0.25 --engines dem" QUICKLY);
    assert_relative(number_in(run_in(result, 0), "along_x"), (1 - 0.25) / 2, 0.01);
    assert_int_equal(json_object_size(held_in(result)), 0);
}

TEST(every_coefficient_of_the_walls_and_the_floor_is_held) {
    static const char *const cases[][3] = {{"friction", "0.8", "0.4"},
                                           {"restitution", "0.5", "0.2"},
                                           {"young", "2e6", "1e6"},
                                           {"poisson", "0.4", "0.25"},
                                           {"rolling_friction", "0.3", "0.1"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *name = cases[i][0], *varied = cases[i][1], *own = cases[i][2];
        const outcome *result =
            colluvia("sweep column.yaml --engines dem --vary material.%s=%s" QUICKLY, name, varied);
        const state_hash swept = hash_of(result, 0);
        assert_int_equal(json_object_size(held_in(result)), 2);
        result = colluvia("run column.yaml --set material.%s=%s --set wall.%s=%s --set floor.%s=%s" QUICKLY,
                          name, varied, name, own, name, own);
        assert_string_equal(hash_of(result, 0).string, swept.string);
        result = colluvia("run column.yaml --set material.%s=%s" QUICKLY, name, varied);
        assert_string_not_equal(hash_of(result, 0).string, swept.string);
    }
}

TEST(the_table_the_report_and_the_results_say_what_was_held) {
    static const char said[] = "floor.friction = 0.4, wall.friction = 0.7.";
    scratch_file("cases.csv", "material.friction\n0.2\n0.8\n");
    const outcome *result =
        colluvia("sweep column.yaml --cases cases.csv --set wall.friction=0.7 --out said");
    assert_contains(result->out.bytes, "Held at the scenario's values: floor.friction = 0.4,");
    assert_null(strstr(result->out.bytes, "floor.friction."));
    assert_contains(contents_of("said/report.html"), said);
    result = colluvia("resume said --json");
    assert_near(number_in(held_in(result), "floor.friction"), 0.4, 0);
    assert_near(number_in(held_in(result), "wall.friction"), 0.7, 0);

    result =
        colluvia("sweep mixture.yaml --engines dem --vary grains.mixture.1.material.friction=0.8" QUICKLY);
    assert_near(number_in(held_in(result), "floor.friction"), 0.4, 0);
    result = colluvia("sweep column.yaml --engines ca --vary material.friction=0.8" QUICKLY);
    assert_int_equal(json_object_size(held_in(result)), 0);
}

TEST(a_rough_floor_follows_the_grains_and_a_smooth_one_beside_it_does_not) {
#define BOTH_FLOORS                                                                                          \
    " --engines dem --vary material.friction=0.8 --vary floor.rough=false,true --json --threads 1"
    const outcome *result = colluvia("sweep column.yaml" BOTH_FLOORS " --out floors");
    assert_contains(string_in(result->json, "title"), "A rough floor is made of the grains");
    json_t *hashes = hashes_in(result);
    static const char *const floors[] = {"floor.friction=0.4", "floor.rough=true"};
    for (size_t i = 0; i < 2; i++) {
        result =
            colluvia("run column.yaml --set material.friction=0.8 --set wall.friction=0.4 --set %s" QUICKLY,
                     floors[i]);
        assert_string_equal(hash_of(result, 0).string, json_string_value(json_array_get(hashes, i)));
    }
    assert_hashes(colluvia("sweep floors/resolved-scenario.yaml" BOTH_FLOORS), hashes);
    json_decref(hashes);
}

TEST(side_walls_stay_smooth_in_the_sweep_and_in_its_resolved_scenario) {
#define SIDES                                                                                                \
    " --engines dem --vary material.friction=0.8 --vary material.rolling_friction=0.3 --json --threads 1"
    const state_hash swept = hash_of(colluvia("sweep channel.yaml" SIDES " --out sides"), 0);
    const outcome *result =
        colluvia("run channel.yaml --set material.friction=0.8 --set material.rolling_friction=0.3 "
                 "--set wall.friction=0.4 --set wall.rolling_friction=0.1 --set floor.friction=0.4 "
                 "--set floor.rolling_friction=0.1 --set side_wall.friction=0" QUICKLY);
    assert_string_equal(hash_of(result, 0).string, swept.string);
    assert_string_equal(hash_of(colluvia("sweep sides/resolved-scenario.yaml" SIDES), 0).string,
                        swept.string);
}

/* It gives each default that all the points share, which must not change a default in which they differ. */
TEST(the_resolved_scenario_of_a_sweep_repeats_its_runs) {
    static const char *const cases[][2] = {
        {"channel.yaml", "--engines dem --vary wall.rolling_friction=0,0.3"},
        {"channel.yaml", "--engines dem --vary wall.rolling_friction=0,0.3 --vary material.friction=0.8"},
        {"graded.yaml", "--engines ca --vary grains.count=200,400"},
        {"graded.yaml --set grains.count=300",
         "--engines ca --vary grains.count=200,400 --vary grains.mixture.2.size=24mm,30mm"},
        {"graded.yaml", "--engines ca --vary grains.mixture.1.size=4mm,5mm"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *hashes =
            hashes_in(colluvia("sweep %s %s --json --threads 1 --out first%zu", cases[i][0], cases[i][1], i));
        assert_hashes(colluvia("sweep first%zu/resolved-scenario.yaml %s --json --threads 1", i, cases[i][1]),
                      hashes);
        json_decref(hashes);
    }
}

/* On one base, twice as many grains stand twice as high. */
TEST(a_sweep_of_the_count_holds_the_base_of_a_graded_column) {
    static const char *const scenarios[] = {"", "--set grains.count=400",
                                            "--set experiment.type=planar-collapse"};
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        const outcome *result =
            colluvia("sweep graded.yaml %s --engines ca --vary grains.count=200,400" QUICKLY, scenarios[i]);
        assert_relative(number_in(run_in(result, 1), "initial_height_m"),
                        2 * number_in(run_in(result, 0), "initial_height_m"), 0.01);
        assert_contains(contents_of("out/results.json"), "is held at the scenario's");
    }
}

TEST(a_sweep_names_the_defaults_that_grow_with_the_grains) {
#define SIZES "sweep graded.yaml --engines ca --vary grains.mixture.2.size=24mm,30mm" QUICKLY
    assert_int_equal(colluvia(SIZES)->status, 0);
    assert_contains(contents_of("out/results.json"), "The default of experiment.radius differs");
    assert_int_equal(colluvia(SIZES " --set experiment.radius=30mm")->status, 0);
    assert_null(strstr(contents_of("out/results.json"), "The default of"));
}

TEST(a_sweep_is_extended_only_while_it_holds_the_same_values) {
#define EXTEND "sweep column.yaml --engines dem --threads 1 --out longer --vary material.friction=0.2"
    assert_int_equal(colluvia(EXTEND)->status, 0);
    assert_contains(colluvia(EXTEND ",0.6")->out.bytes, "1 of the 2 runs were done already");
    const outcome *result = colluvia(EXTEND ",0.6 --set material.friction=0.3");
    assert_contains(result->messages.bytes, "2 runs that this one lacks");
    assert_int_equal(result->status, 2);
}

/* The figure is the key itself with some scatter, so that the search is short and sure. */
TEST(the_calibrated_scenario_repeats_the_runs_that_confirmed_it) {
    scratch_file("fit.yaml", "grains: {source: sphere, size: 10 mm}\n" MATERIAL "stages:\n"
                             "  - plane: floor\n"
                             "  - channel: {width: 14 mm, sides: side_wall}\n"
                             "  - fill: {radius: 7 mm, height: 30 mm, at: [7 mm, 0, 0], count: 2}\n"
                             "  - run: 0.1 s\n"
                             "  - report: {figure: material.friction + com_x / 1 m}\n");
    const outcome *result = colluvia(
        "calibrate fit.yaml --fit material.friction --target figure=0.8 --json --threads 1 --out fit");
    assert_int_equal(result->status, 0);
    assert_near(number_in(held_in(result), "floor.friction"), 0.4, 0);
    assert_contains(contents_of("fit/calibrated.yaml"), "Held at the");
    double value = number_in(json_object_get(result->json, "calibration"), "value");
    size_t run = 0;
    while (number_in(json_object_get(run_in(result, run), "varied"), "material.friction") != value) {
        run++;
    }
    const state_hash confirming = hash_of(result, run);
    result =
        colluvia("run fit/calibrated.yaml --set seed=%.0f" QUICKLY, number_in(run_in(result, run), "seed"));
    assert_string_equal(hash_of(result, 0).string, confirming.string);
    const json_t *scenario = json_object_get(result->json, "scenario");
    assert_near(number_in(json_object_get(scenario, "floor"), "friction"), 0.4, 0);
    assert_near(number_in(json_object_get(scenario, "side_wall"), "friction"), 0, 0);
}

/* The settings are marked as loading marks those of that version. */
TEST(a_sweep_that_version_1_began_goes_on_as_it_was_and_says_so) {
    clv_scenario *scenario = NULL;
    clv_options *options = NULL;
    clv_results *results = NULL;
    assert_int_equal(clv_scenario_create(scratch_path("column.yaml").string, &scenario), CLV_OK);
    assert_int_equal(clv_options_create(&options), CLV_OK);
    scenario->settings->first_defaults = true;
    clv_options_set(options, "vary", "material.friction=0.8");
    clv_options_set(options, "engines", "dem");
    clv_options_set(options, "threads", "1");
    clv_options_set(options, "out", scratch_path("old").string);
    assert_int_equal(clv_sweep(scenario, options, &results), CLV_OK);
    clv_results_destroy(results);
    clv_options_destroy(options);
    clv_scenario_destroy(scenario);

    const outcome *result = colluvia("resume old --json");
    assert_contains(result->messages.bytes, "floor.friction varies with material.friction");
    assert_int_equal(json_object_size(held_in(result)), 0);
    const state_hash resumed = hash_of(result, 0);
    assert_string_equal(hash_of(colluvia("run column.yaml --set material.friction=0.8" QUICKLY), 0).string,
                        resumed.string);
    result = colluvia("sweep column.yaml --engines dem --vary material.friction=0.8,0.9 --out old");
    assert_contains(result->messages.bytes, "runs that this one lacks");
}

TEST(spheres_that_roll_on_a_held_floor_are_blamed_on_the_floor) {
    scratch_file("rolls.yaml", "grains: {" GRAINS "}\nmaterial: {young: 1 MPa}\n"
                               "experiment: {radius: 15 mm, budget: 0.3 s}\n");
    assert_contains(colluvia("sweep rolls.yaml --engines dem --vary material.rolling_friction=0.1" QUICKLY)
                        ->messages.bytes,
                    "without floor.rolling_friction");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_slides_as_the_scenarios_floor_lets_it_whatever_the_grains_friction),
        cmocka_unit_test(every_coefficient_of_the_walls_and_the_floor_is_held),
        cmocka_unit_test(the_table_the_report_and_the_results_say_what_was_held),
        cmocka_unit_test(a_rough_floor_follows_the_grains_and_a_smooth_one_beside_it_does_not),
        cmocka_unit_test(side_walls_stay_smooth_in_the_sweep_and_in_its_resolved_scenario),
        cmocka_unit_test(the_resolved_scenario_of_a_sweep_repeats_its_runs),
        cmocka_unit_test(a_sweep_of_the_count_holds_the_base_of_a_graded_column),
        cmocka_unit_test(a_sweep_names_the_defaults_that_grow_with_the_grains),
        cmocka_unit_test(a_sweep_is_extended_only_while_it_holds_the_same_values),
        cmocka_unit_test(the_calibrated_scenario_repeats_the_runs_that_confirmed_it),
        cmocka_unit_test(a_sweep_that_version_1_began_goes_on_as_it_was_and_says_so),
        cmocka_unit_test(spheres_that_roll_on_a_held_floor_are_blamed_on_the_floor),
    };
    return cmocka_run_group_tests(tests, write_scenarios, NULL);
}
