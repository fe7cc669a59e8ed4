/* Tools that a program applies to ground between sweeps. */
#include <math.h>
#include <stdlib.h>

#include "support/library.h"
#include "support/support.h"

static clv_simulation *lay_terrain(void) {
    return simulate(
        scenario_of("stages: [{terrain: {from: [100, 200], to: [110, 208], cell: 0.25, bed: 7, loose: 1}}]"),
        "auto");
}

static void settle(clv_simulation *terrain) {
    do {
        assert_ok(clv_simulation_step(terrain, 10));
    } while (!gauge_of(terrain, "rest"));
}

TEST(a_dig_and_a_dump_move_the_volume_of_their_shape) {
    clv_simulation *terrain = lay_terrain();
    assert_ok(clv_simulation_apply(terrain, "dig: {at: [103, 204], width: 2 m, depth: 0.5}"));
    double dug = gauge_of(terrain, "bucket_m3");
    assert_relative(dug, M_PI * 0.5, 0.05);
    numbers heights = array_of(terrain, "surface.height"), y = array_of(terrain, "surface.y");
    assert_int_equal(heights.rows, 32);
    assert_int_equal(heights.columns, 40);
    assert_near(y.values[0], 200.125, 1e-9);
    assert_near(heights.values[16 * 40 + 12], 7.5, 1e-6);
    assert_near(heights.values[0], 8, 1e-6);

    assert_ok(clv_simulation_apply(terrain, "dump: {at: [107, 204], steps: 25}"));
    assert_near(gauge_of(terrain, "step"), 25, 0);
    settle(terrain);
    assert_near(gauge_of(terrain, "bucket_m3"), 0, 1e-6);
    assert_relative(gauge_of(terrain, "loose_m3"), 80, 1e-9);
    assert_relative(gauge_of(terrain, "cut_m3"), gauge_of(terrain, "fill_m3"), 1e-6);
    clv_results *results = NULL;
    assert_bad_input(clv_simulation_results(terrain, &results), "has gone on since");
    free(heights.values);
    free(y.values);
    clv_simulation_destroy(terrain);
}

static int stop_once(void *context, clv_simulation *terrain) {
    (void)terrain;
    return (*(int *)context)++ > 0;
}

TEST(interrupted_work_goes_on_to_the_same_ground) {
    static const char push[] = "push: {path: [[102, 204], [105, 204]], width: 1, depth: 0.3}";
    clv_simulation *straight = lay_terrain(), *broken = lay_terrain();
    int calls = 0;
    assert_ok(clv_simulation_apply(straight, push));
    assert_ok(clv_simulation_observe(broken, 3, stop_once, &calls));
    assert_int_equal(clv_simulation_apply(broken, push), CLV_INTERRUPTED);
    assert_bad_input(clv_simulation_apply(broken, push), "still at work");
    assert_ok(clv_simulation_finish(broken));
    numbers a = array_of(straight, "surface.height"), b = array_of(broken, "surface.height");
    assert_below(0.3, gauge_of(broken, "cut_m3"));
    assert_memory_equal(a.values, b.values, a.rows * a.columns * sizeof(double));
    free(a.values);
    free(b.values);
    clv_simulation_destroy(straight);
    clv_simulation_destroy(broken);
}

TEST(bad_work_is_refused_and_changes_nothing) {
    clv_simulation *terrain = lay_terrain();
    assert_bad_input(clv_simulation_apply(terrain, ""), "one stage");
    assert_bad_input(clv_simulation_apply(terrain, "run: {steps: 3}"), "one stage");
    assert_bad_input(clv_simulation_apply(terrain, "dig: {at: [103, 204]"), "not valid YAML");
    assert_bad_input(clv_simulation_apply(terrain, "dig: {at: [103, 204], widht: 1}"),
                     "did you mean 'width'");
    assert_bad_input(clv_simulation_apply(terrain, "dig: {at: [103, 204], width: 1 s, depth: 1}"),
                     "dig: width");
    assert_bad_input(clv_simulation_apply(terrain, "pour: {at: [0, 0], volume: 1}"), "ground");
    assert_ok(clv_simulation_apply(terrain, "pour: {at: [105, 204], volume: (50 cm)^3}"));
    assert_relative(gauge_of(terrain, "loose_m3"), 80.125, 1e-9);
    clv_simulation_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dig_and_a_dump_move_the_volume_of_their_shape),
        cmocka_unit_test(interrupted_work_goes_on_to_the_same_ground),
        cmocka_unit_test(bad_work_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
