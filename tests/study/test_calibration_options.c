/* What a user types for a calibration becomes its goal, in SI units and degrees. */
#include "support/support.h"

#include "base/memory.h"
#include "study/calibrate/calibration.h"
#include "support/scenarios.h"

static clv_goal goal_of(clv_calibration_options options) {
    clv_model *model =
        model_of("parameters: {share: 2 %}\n"
                 "grains: {source: sphere, size: 10 mm}\n"
                 "stages: [lattice: {from: [0, 0, 0], to: [0.05, 0.05, 0.05]}, run: share * 1 s]\n");
    clv_calibration calibration = {0};
    assert_succeeds(clv_read_calibration_options(&options, model->settings, &calibration, &error));
    clv_model_destroy(model);
    return calibration.goal;
}

TEST(a_target_and_its_uncertainty_share_a_unit) {
    static const struct {
        const char *text;
        double target, ci95;
    } cases[] = {
        {"runout_m=240 +- 5 mm", 0.24, 0.005},   {"runout_m=240 mm +- 5", 0.24, 0.005},
        {"runout_m=24 cm +- 5 mm", 0.24, 0.005}, {"runout_m=0.24+-0.005", 0.24, 0.005},
        {"runout_m=2.4e2 mm +- 5", 0.24, 0.005}, {"runout_m=240 +- 5e-1 mm", 0.24, 0.0005},
        {"shift_m=-20 mm +- 5", -0.02, 0.005},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(cases); i++) {
        clv_goal goal =
            goal_of((clv_calibration_options){.key = "material.friction", .target = cases[i].text});
        assert_relative(goal.target, cases[i].target, 1e-12);
        assert_relative(goal.target_ci95, cases[i].ci95, 1e-12);
    }
}

TEST(a_range_in_percent_is_searched_as_shares) {
    clv_goal goal =
        goal_of((clv_calibration_options){"parameters.share", "angle_deg=24", "1 %,5 %", "0.5 %"});
    assert_relative(goal.low, 0.01, 1e-12);
    assert_relative(goal.high, 0.05, 1e-12);
    assert_relative(goal.tolerance, 0.005, 1e-12);
    goal = goal_of((clv_calibration_options){"parameters.share", "angle_deg=24", "0.01,0.05", NULL});
    assert_relative(goal.high, 0.05, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_and_its_uncertainty_share_a_unit),
        cmocka_unit_test(a_range_in_percent_is_searched_as_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
