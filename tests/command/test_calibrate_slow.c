#include "support/support.h"

#include <math.h>

#include "support/process.h"

static int write_scenario(void **state) {
    (void)state;
    scratch_file("small.yaml", "grains: {source: sphere, size: [9 mm, 11 mm], count: 400}\n"
                               "material: {young: 1 MPa, restitution: 0.3, rolling_friction: 0.5}\n"
                               "experiment: {radius: 35 mm}\nca: {cells: 96}\n");
    return 0;
}

static const json_t *calibration_in(const outcome *result) {
    const json_t *calibration = json_object_get(result->json, "calibration");
    if (!calibration) {
        fail_test(clv_text_string(&result->messages), __FILE__, __LINE__);
    }
    return calibration;
}

static double end_of(const json_t *calibration, const char *interval, size_t end) {
    return json_number_value(json_array_get(json_object_get(calibration, interval), end));
}

/* The target's seeds are none that the calibration uses, and its floor and walls are the scenario's. */
TEST(a_hidden_friction_is_recovered_from_its_own_angle) {
    const double hidden = 0.15; /* from about 0.3 up, the angle of spheres on one floor levels off */
    const outcome *result =
        colluvia("run small.yaml --json --set material.friction=%g --set seed=1000 --seeds 8 "
                 "--set floor.friction=0.5 --set wall.friction=0.5 --set output.runs=none",
                 hidden);
    const json_t *angle =
        json_object_get(json_array_get(json_object_get(result->json, "summary"), 0), "cone_angle_deg");
    result = colluvia(
        "calibrate small.yaml --json --fit material.friction --target cone_angle_deg=%.3f+-%.3f --out fit",
        number_in(angle, "mean"), number_in(angle, "ci95"));
    const json_t *found = calibration_in(result);
    print_message("%s\n", string_in(found, "statement"));
    assert_string_equal(string_in(found, "verdict"), "found");
    double low = end_of(found, "interval", 0), high = end_of(found, "interval", 1),
           value = number_in(found, "value");
    assert_true(low <= hidden && hidden <= high && high - low <= 2 * 0.1);
    result = colluvia("run fit/calibrated.yaml --json --engine ca");
    assert_near(number_in(json_object_get(json_object_get(result->json, "scenario"), "material"), "friction"),
                value, 0);
}

/* A tall column ends as a cone of its own volume: R = R0 (3 a / tan(angle))^(1/3). Run-out is read
 * where the thickness is 2% of the peak. */
TEST(the_automatons_angle_is_recovered_from_a_cones_runout) {
    double runout = 0.98 * 0.035 * cbrt(3 * (0.1 / 0.035) / tan(28 * M_PI / 180));
    scratch_file("column.yaml",
                 "grains: {source: sphere, size: 5 mm}\nexperiment: {radius: 35 mm, height: 0.1}\n"
                 "ca: {cells: 128}\n");
    const json_t *found =
        calibration_in(colluvia("calibrate column.yaml --json --fit ca.angle --target runout_m=%g", runout));
    assert_near(number_in(found, "value"), 28, 1);
}

/* A poured pile's flank stands at the threshold. */
TEST(ground_has_no_scatter_and_no_run_is_repeated) {
    scratch_file("pile.yaml", "stages:\n  - terrain: {from: [0, 0], to: [8 m, 8 m], cell: 12.5 cm}\n"
                              "  - pour: {volume: 3, at: [4, 4], radius: 15 cm}\n"
                              "  - run: {until: rest}\n  - measure\n");
    const outcome *result = colluvia("calibrate pile.yaml --json --fit ca.angle --target angle_deg=33");
    assert_near(number_in(calibration_in(result), "value"), 33, 1);
    assert_near(number_in(json_object_get(calibration_in(result), "confirmation"), "n"), 1, 0);
}

TEST(a_target_out_of_reach_gives_the_range_seen_and_no_scenario) {
    const outcome *result =
        colluvia("calibrate small.yaml --json --fit ca.angle --range 10,40 --target angle_deg=70 --out far");
    assert_int_equal(result->status, 1);
    assert_contains(result->messages.bytes, "the verdict is out_of_reach");
    assert_contains(string_in(calibration_in(result), "statement"), "angle_deg = 70 is out of reach");
    assert_near(end_of(calibration_in(result), "range_seen", 0), 10, 1);
    assert_near(end_of(calibration_in(result), "range_seen", 1), 40, 1);
    assert_false(exists("far/calibrated.yaml"));
    assert_contains(
        colluvia("calibrate small.yaml --fit ca.angle --range 10,40 --target angle_deg=20 --out far")
            ->messages.bytes,
        "already holds");
}

TEST(bad_aims_are_refused_before_any_run) {
    static const char *const cases[][2] = {
        {"--fit material.friction", "needs --fit KEY and --target"},
        {"--fit material.fiction --target angle_deg=20", "did you mean 'material.friction'"},
        {"--fit dem.law --target angle_deg=20", "not a number"},
        {"--fit material.friction --target angle_de=20", "did you mean 'angle_deg'"},
        {"--fit material.friction --target angle_deg=20mm", "--target"},
        {"--fit material.friction --target angle_deg=20,5", "--target"},
        {"--fit material.young --target angle_deg=20", "give --range"},
        {"--fit material.friction --target angle_deg=20 --range 0.1,9", "must be 0 to 5"},
        {"--fit ca.angle --target angle_deg=20 --engine dem", "does not use ca.angle"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome *result = colluvia("calibrate small.yaml %s --out never", cases[i][0]);
        assert_contains(result->messages.bytes, cases[i][1]);
        assert_int_equal(result->status, 2);
        assert_false(exists("never"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hidden_friction_is_recovered_from_its_own_angle),
        cmocka_unit_test(the_automatons_angle_is_recovered_from_a_cones_runout),
        cmocka_unit_test(ground_has_no_scatter_and_no_run_is_repeated),
        cmocka_unit_test(a_target_out_of_reach_gives_the_range_seen_and_no_scenario),
        cmocka_unit_test(bad_aims_are_refused_before_any_run),
    };
    return cmocka_run_group_tests(tests, write_scenario, NULL);
}
