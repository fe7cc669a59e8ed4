/* Nothing is put into anything else across a periodic side. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "support/command.h"

#define BED                                                                                                  \
    "  - pour: {length: 0.03, width: 0.03, at: [0.015, 0.015, 0], count: 60}\n  - run: {until: rest}\n"

/* A first step shows overlaps that were placed, and no others. */
#define ONE_STEP "  - start\n  - run: {steps: 1}\n"

static const outcome *run_in_cell(const char *stages) {
    char yaml[2048];
    snprintf(yaml, sizeof yaml,
             "grains: {source: sphere, size: [4 mm, 6 mm]}\nmaterial: {young: 1 MPa}\noutput.runs: none\n"
             "water.spacing: 5 mm\nstages:\n  - periodic: {x: [0, 0.03], y: [0, 0.03]}\n  - plane: floor\n%s",
             stages);
    scratch_file("cell.yaml", yaml);
    return colluvia("run cell.yaml --engine dem --threads 1 --json");
}

static double figure_after(const char *stages, const char *name) {
    const outcome *result = run_in_cell(stages);
    if (result->status != 0) {
        fail_msg("%s%s", stages, clv_text_string(&result->messages));
    }
    return number_in(run_in(result, 0), name);
}

static void assert_refused(const char *stages, const char *cause) {
    const outcome *result = run_in_cell(stages);
    assert_contains(clv_text_string(&result->messages), cause);
    assert_int_equal(result->status, 2);
}

TEST(regions_may_straddle_a_side_or_be_wider_than_the_cell) {
    static const char *const stages[] = {
        "  - fill: {from: [-0.01, 0, 0], to: [0.04, 0.03, 0.02]}\n" ONE_STEP,
        "  - fill: {from: [-0.05, -0.04, 0], to: [0.04, 0.05, 0.02]}\n" ONE_STEP,
        "  - lattice: {from: [-0.01, -0.01, 0], to: [0.04, 0.04, 0.02]}\n" ONE_STEP,
        "  - fill: {from: [0, 0, 0], to: [0.03, 0.03, 0.02]}\n"
        "  - fill: {from: [0.045, -0.015, 0], to: [0.075, 0.015, 0.04]}\n" ONE_STEP,
    };
    for (size_t i = 0; i < CLV_COUNT_OF(stages); i++) {
        assert_below(figure_after(stages[i], "overlap_max"), 1e-4);
    }
}

/* No grain falls over 50 mm and so passes 1 m/s, at which Hertz sinks it into the floor by 10%. */
TEST(grains_that_come_later_keep_clear_of_those_at_a_side) {
    static const char *const stages[] = {
        BED "  - fill: {from: [0, 0, 0], to: [0.03, 0.03, 0.03]}\n  - run: 0.05\n",
        "  - rain: {from: [-0.01, -0.01, 0], to: [0.04, 0.04, 0.02], count: 60, over: 0.02}\n",
        "  - pour: {length: 0.05, width: 0.07, at: [0, 0, 0], count: 60}\n",
        BED "  - pour: {radius: 0.012, at: [0.06, 0.06, 0], count: 20}\n",
    };
    for (size_t i = 0; i < CLV_COUNT_OF(stages); i++) {
        assert_below(figure_after(stages[i], "overlap_max"), 0.1);
    }
    assert_refused("  - pour: {radius: 0.02, count: 20}\n", "wider than the periodic cell");
}

TEST(a_pour_and_a_rough_floor_cover_the_cell_once) {
    const char *const form =
        "  - roughen: {length: %g, width: %g}\n  - pour: {length: %g, width: %g, height: 8 mm}\n"
        "  - run: {until: rest}\n  - report: {middle_m: com_z}\n";
    double grains[2], heights[2];
    for (int i = 0; i < 2; i++) {
        char stages[256];
        double side = i == 0 ? 0.03 : 0.1;
        snprintf(stages, sizeof stages, form, side, side, side, side);
        const json_t *run = run_in(run_in_cell(stages), 0);
        grains[i] = number_in(run, "grains");
        heights[i] = number_in(run, "middle_m");
    }
    assert_near(grains[1], grains[0], 0);
    assert_relative(heights[1], heights[0], 1e-3);
}

TEST(given_grains_that_a_side_would_put_into_each_other_are_refused) {
    scratch_file("ends.csv", "x,y,z,radius\n0.001,0.01,0.003,0.003\n0.029,0.01,0.003,0.003\n");
    scratch_file("one.csv", "x,y,z,radius\n0.01,0.01,0.003,0.003\n");
    scratch_file("snug.csv", "x,y,z,radius\n0.00299,0.01,0.003,0.003\n0.027,0.01,0.003,0.003\n");
    assert_refused("  - load: ends.csv\n" ONE_STEP, "inside another across a periodic side");
    assert_refused(
        "  - load: {file: one.csv, fixed: true}\n  - load: {file: one.csv, at: [0, 0.061, 0]}\n" ONE_STEP,
        "inside another across a periodic side");
    assert_refused("  - profile: {set: row, drawing: '#######', pitch: 5 mm, radii: {'#': 2 mm}}\n"
                   "  - place: {set: row, at: [0, 0, 5 mm]}\n" ONE_STEP,
                   "inside another across a periodic side");
    assert_near(figure_after("  - load: snug.csv\n" ONE_STEP, "overlap_max"), 0.01 / 6, 1e-4);
    assert_near(
        figure_after("  - load: {file: ends.csv, fixed: true}\n  - load: one.csv\n" ONE_STEP, "grains"), 1,
        0);
}

TEST(a_wall_is_met_by_the_image_of_a_grain) {
    assert_refused("  - box: {name: block, from: [0.01, 0.01, 0], to: [0.02, 0.02, 0.01]}\n"
                   "  - fill: {from: [0.037, 0.01, 0], to: [0.043, 0.02, 0.01], count: 1}\n" ONE_STEP,
                   "inside the wall 'block'");
}

#define HIGH_GRAIN "  - fill: {from: [0, 0, 0.1], to: [0.01, 0.01, 0.11], count: 1}\n"

TEST(water_covers_the_cell_once) {
    const double in_cell = 1000 * 0.03 * 0.03;
    assert_relative(
        figure_after(HIGH_GRAIN
                     "  - rainfall: {intensity: 0.1, at: [0, 0, 0.05], length: 0.06, width: 0.09}\n"
                     "  - run: 0.1\n",
                     "water_added_kg"),
        in_cell * 0.1 * 0.1, 0.05);
    assert_relative(figure_after(HIGH_GRAIN
                                 "  - flood: {from: [-0.02, -0.02, 0], to: [0.05, 0.05, 0.02]}\n" ONE_STEP,
                                 "water_added_kg"),
                    in_cell * 0.02, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_may_straddle_a_side_or_be_wider_than_the_cell),
        cmocka_unit_test(grains_that_come_later_keep_clear_of_those_at_a_side),
        cmocka_unit_test(a_pour_and_a_rough_floor_cover_the_cell_once),
        cmocka_unit_test(given_grains_that_a_side_would_put_into_each_other_are_refused),
        cmocka_unit_test(a_wall_is_met_by_the_image_of_a_grain),
        cmocka_unit_test(water_covers_the_cell_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
