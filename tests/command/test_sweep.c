#include "support/support.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "colluvia/colluvia.h"
#include "support/process.h"

#define SWEEP "sweep small.yaml --json "
#define FRICTIONS SWEEP "--engines dem --seeds 2 --vary material.friction="

static int write_scenario(void **state) {
    (void)state;
    scratch_file("small.yaml", "grains: {source: sphere, size: [9 mm, 11 mm], count: 24}\n"
                               "material: {young: 1 MPa, rolling_friction: 0.2}\n"
                               "experiment: {radius: 18 mm}\nca: {cells: 32}\n");
    return 0;
}

static json_t *item_of(const outcome *result, const char *list, size_t index) {
    return json_array_get(json_object_get(result->json, list), index);
}

TEST(each_case_is_the_run_that_run_gives_even_from_a_shared_specimen) {
    static const char *const releases[] = {"instant", "0.2", "5"}, *const engines[] = {"bullet", "dem", "ca"};
    const outcome *result =
        colluvia(SWEEP "--vary 'experiment.release=instant, 200 mm/s,5' --threads 1 --out each");
    assert_contains(result->out.bytes, "share one prepared specimen");
    assert_near(number_in(json_object_get(run_in(result, 3), "varied"), "experiment.release"), 0.2, 0);
    json_t *hashes = hashes_in(result);
    for (size_t i = 0; i < 9; i++) {
        result =
            colluvia("run small.yaml --json --engine %s --set experiment.release=%s --set output.runs=none "
                     "--out one --overwrite",
                     engines[i % 3], releases[i / 3]);
        assert_string_equal(string_in(run_in(result, 0), "state_hash"),
                            json_string_value(json_array_get(hashes, i)));
    }
    json_decref(hashes);
}

TEST(a_parameter_of_the_preparation_shares_no_specimen) {
    scratch_file("own.yaml", "grains: {source: sphere, size: 10 mm}\nmaterial: {young: 1 MPa}\n"
                             "parameters: {before: 0.02, after: 0.02}\n"
                             "stages: [{plane: floor}, {pour: {radius: 20 mm, count: 5}},\n"
                             "  {run: {until: elapsed > before}}, start, {run: {for: after}}]\n");
    const outcome *result = colluvia("sweep own.yaml --json --engines dem --vary parameters.after=0.02,0.03");
    assert_contains(result->out.bytes, "share one prepared specimen");
    result = colluvia("sweep own.yaml --json --engines dem --vary parameters.before=0.02,0.0200001");
    assert_int_equal(result->status, 0);
    assert_null(strstr(result->out.bytes, "share one prepared specimen"));
}

/* Pairs of values for what acts before `start`, or reaches back from after it. */
TEST(nor_does_anything_else_that_shapes_it) {
    scratch_file(
        "late.yaml",
        "grains: {source: sphere, size: 10 mm}\nmaterial: {young: 1 MPa}\n"
        "parameters: {wetness: 0, speed: 0.1, friction: 0.3, rain: 0, more: 1, row: 1}\n"
        "stages:\n"
        "  - plane: floor\n"
        "  - fill: {radius: 20 mm, height: 30 mm, count: 5}\n"
        "  - {profile: {set: a, pitch: 10 mm, radii: {o: 4 mm}, drawing: \"o\\no-\"}, when: row == 1}\n"
        "  - {profile: {set: a, pitch: 10 mm, radii: {o: 4 mm}, drawing: \"o\\n-o\"}, when: row == 2}\n"
        "  - place: {set: a, at: [0.1, 0, 5 mm]}\n"
        "  - run: 0.05\n"
        "  - start\n"
        "  - wet: wetness\n"
        "  - layer: {below: 1, friction: friction}\n"
        "  - shake: {wall: floor, amplitude: speed * 1 mm, frequency: 200 Hz}\n"
        "  - fill: {radius: 20 mm, height: 30 mm, at: [-0.1, 0, 0], count: more}\n"
        "  - {rainfall: {intensity: rain, radius: 20 mm, at: [0, 0, 30 mm]}, when: rain > 0}\n"
        "  - run: 0.01\n");
    static const char *const cases[][2] = {{"parameters.wetness=0", "0.05"},
                                           {"parameters.speed=0.1", "1"},
                                           {"parameters.friction=0.3", "0.9"},
                                           {"parameters.rain=0", "0.01"},
                                           {"parameters.more=1", "2"},
                                           {"parameters.row=1", "2"},
                                           {"material.surface_tension=0.07", "0.7"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome *result =
            colluvia("sweep late.yaml --json --engines dem --threads 1 --vary %s,%s --out late --overwrite",
                     cases[i][0], cases[i][1]);
        json_decref(hashes_in(result));
        assert_null(strstr(result->out.bytes, "share one prepared specimen"));
    }
}

TEST(a_key_of_another_engine_counts_where_a_stage_reads_it) {
    scratch_file("reads.yaml", "grains: {source: sphere, size: 10 mm}\nmaterial: {young: 1 MPa}\n"
                               "stages: [{fill: {radius: 20 mm, height: 30 mm, count: 1}}, {run: 0.01},\n"
                               "  {report: {read_deg: ca.angle}}]\n");
    const outcome *result = colluvia("sweep reads.yaml --json --engines dem --vary ca.angle=20,40");
    assert_near(number_in(run_in(result, 0), "read_deg"), 20, 0);
    assert_near(number_in(run_in(result, 1), "read_deg"), 40, 0);
}

/* Workers have the scans' measures and not their surfaces. No grain reaches less far than its sphere. */
TEST(scans_reach_as_far_in_a_sweep_as_in_a_run) {
    assert_int_equal(colluvia("grains --generate 1 --out made")->status, 0);
    assert_int_equal(await_process(start_process(AS_WE_ARE, "cp $(find made -name '*.stl') one.stl"))->status,
                     0);
    scratch_file("reach.yaml", "grains: {source: one.stl, size: 10 mm, shape: sphere}\n"
                               "stages: [{fill: {radius: 20 mm, height: 30 mm, count: 1}}, {run: 1 ms},\n"
                               "  {report: {reach_m: reach}}]\n");
    double reach = number_in(run_in(colluvia("run reach.yaml --json"), 0), "reach_m");
    assert_true(reach > 0.005);
    const outcome *result = colluvia("sweep reach.yaml --json --engines dem --vary gravity=9");
    assert_near(number_in(run_in(result, 0), "reach_m"), reach, 0);
}

TEST(one_warning_serves_all_the_runs_that_have_it) {
    const outcome *result = colluvia(SWEEP "--engines dem --seeds 2 --vary experiment.duration=0.01,0.02,3");
    assert_contains(result->messages.bytes,
                    "dem sphere, in 4 of 6 runs: the grains were not at rest when the heap was measured "
                    "(experiment.duration=0.01, seed 1, 2; experiment.duration=0.02, seed 1, 2)");
}

/* The grain starts at a random place, and where that is left of the middle it gives no figure. */
TEST(a_mean_of_only_some_seeds_is_called_so) {
    scratch_file("some.yaml", "grains: {source: sphere, size: 10 mm}\nmaterial: {young: 1 MPa}\n"
                              "stages: [{fill: {radius: 50 mm, height: 30 mm, count: 1}}, {run: 1 ms},\n"
                              "  {report: {root: sqrt(com_x / 1 m)}}]\n");
    assert_contains(colluvia("sweep some.yaml --engines dem --seeds 8 --vary gravity=9")->messages.bytes,
                    "of 8 seeds gave root, and its mean is of those alone");
}

TEST(the_summary_has_students_intervals) {
    const outcome *result = colluvia(FRICTIONS "0.3,0.6 --out means");
    double a = number_in(run_in(result, 2), "com_height_m"), b = number_in(run_in(result, 3), "com_height_m");
    const json_t *estimate = json_object_get(item_of(result, "summary", 1), "com_height_m");
    assert_relative(number_in(estimate, "mean"), (a + b) / 2, 1e-9);
    assert_relative(number_in(estimate, "ci95"), 12.706 * fabs(a - b) / 2, 1e-3);
    assert_contains(contents_of("means/summary.csv"),
                    "engine,shape,material.friction,n,grains_mean,grains_ci95,");
    assert_contains(contents_of("means/summary.csv"), "\ndem,sphere,0.6,2,24,0,");
    assert_true(exists("means/report.html") &&
                exists("means/figures/height_m-against-material-friction.svg"));
}

TEST(run_again_it_does_only_what_is_missing_and_drops_nothing) {
    double first_s = number_in(run_in(colluvia(FRICTIONS "0.3 --out again"), 0), "total_s");
    const outcome *result = colluvia(FRICTIONS "0.2,0.30 --out again");
    assert_near(number_in(run_in(result, 2), "total_s"), first_s, 0);
    assert_contains(colluvia("resume again")->out.bytes, "4 of the 4 runs were done already");
    static const char *const narrower[] = {"0.2", "0.2,0.3 --set gravity=5"};
    for (size_t i = 0; i < 2; i++) {
        result = colluvia(FRICTIONS "%s --out again", narrower[i]);
        assert_int_equal(result->status, 2);
        assert_contains(result->messages.bytes, "runs that this one lacks");
    }
    assert_int_equal(count_files("again/runs/*"), 4);
    assert_int_equal(colluvia(FRICTIONS "0.2 --out again --overwrite")->status, 0);
    assert_int_equal(count_files("again/runs/*"), 2);
}

TEST(a_failed_case_is_recorded_and_the_rest_go_on) {
    const outcome *result =
        colluvia(SWEEP "--engines dem,bullet --vary dem.dt=0.1,2e-5 --vary bullet.dt=1e-3,1");
    assert_int_equal(result->status, 1);
    assert_contains(result->messages.bytes, "4 of 8 runs failed");
    assert_int_equal(json_array_size(json_object_get(result->json, "runs")), 4);
    assert_contains(string_in(item_of(result, "failed", 0), "error"), "dem.dt");
}

TEST(so_is_one_whose_process_dies_and_resume_tries_it_again) {
    pid_t process =
        start_process(AS_WE_ARE, "exec $COLLUVIA " SWEEP "--engines dem --vary gravity=9,10 --threads 1 "
                                 "--set experiment.duration=8 --set output.checkpoint_every=1ms --out dies");
    await_file("dies/checkpoints/*.newest.clv");
    clv_text kill_child = {0};
    clv_text_printf(&kill_child, "kill -KILL $(cat /proc/%d/task/*/children)", process);
    assert_int_equal(system(kill_child.bytes), 0);
    clv_text_free(&kill_child);
    const outcome *result = await_process(process);
    assert_contains(string_in(item_of(result, "failed", 0), "error"), "signal 9");
    assert_near(number_in(json_object_get(run_in(result, 0), "varied"), "gravity"), 10, 0);
    result = colluvia("resume dies");
    assert_int_equal(result->status, 0);
    assert_contains(result->out.bytes, "1 of the 2 runs were done already");
}

TEST(a_second_command_on_the_folder_is_turned_away) {
    pid_t process = start_process(AS_WE_ARE, "exec $COLLUVIA " FRICTIONS "0.3 --set experiment.duration=1000 "
                                             "--set output.checkpoint_every=10ms --out busy >first 2>&1");
    await_file("busy/checkpoints/*.newest.clv");
    assert_contains(colluvia("resume busy")->messages.bytes, "another command is writing");
    assert_contains(colluvia(FRICTIONS "0.3 --out busy --overwrite")->messages.bytes,
                    "another command is writing");
    kill(process, SIGINT);
    assert_int_equal(await_process(process)->status, 130);
    assert_contains(contents_of("first"), "`colluvia resume busy`");
}

TEST(cases_come_from_a_table_as_a_spreadsheet_saves_it) {
    scratch_file(
        "cases.csv",
        "\xEF\xBB\xBF"
        "sep=;\r\nCases for the report\r\nca.angle;experiment.radius (mm)\r\n25,5;20\r\n\r\n30;2,5 cm\r\n");
    const outcome *result = colluvia(SWEEP "--engines ca --cases cases.csv --vary gravity=1,2");
    const json_t *first = json_object_get(run_in(result, 0), "varied"),
                 *last = json_object_get(run_in(result, 3), "varied");
    assert_near(number_in(first, "ca.angle"), 25.5, 0);
    assert_near(number_in(first, "experiment.radius"), 0.02, 1e-15);
    assert_near(number_in(last, "experiment.radius"), 0.025, 1e-15);
    assert_contains(result->messages.bytes, "gravity changed nothing");
}

TEST(bad_sweeps_are_refused_before_any_folder_is_made) {
    scratch_file("bad.csv", "material.friction,gravity\n0.3,9\n-1,9\n");
    scratch_file("typo.csv", "material.fiction\n0.3\n");
    static const char *const cases[][2] = {
        {"", "needs --vary"},
        {"--vary material.friction", "has no '='"},
        {"--vary material.fiction=1", "did you mean 'material.friction'"},
        {"--vary material.friction=0.3,,0.4", "is missing"},
        {"--vary material.friction=0,3,0,5", "decimal comma"},
        {"--vary material.friction=0.3,9", "must be 0 to 5"},
        {"--vary gravity=1 --vary gravity=2", "varied twice"},
        {"--vary seed=1,2", "--seeds"},
        {"--vary gravity=1 --engines ca --set ca.angle=fit", "needs an angle"},
        {"--vary grains.source=nowhere,neither", "nowhere"},
        {"--cases bad.csv", "bad.csv:3: material.friction"},
        {"--cases typo.csv", "typo.csv:1: unknown key"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome *result = colluvia(SWEEP "%s --out never", cases[i][0]);
        assert_contains(result->messages.bytes, cases[i][1]);
        assert_int_equal(result->status, 2);
        assert_false(exists("never"));
    }
}

TEST(the_library_alone_sweeps_on_threads_to_the_same_bits) {
    json_t *hashes = hashes_in(colluvia(FRICTIONS "0.3,0.6 --out processes"));
    clv_scenario *scenario = NULL;
    clv_options *options = NULL;
    clv_results *results = NULL;
    assert_int_equal(
        clv_scenario_create(scratch_path("small.yaml").string, &scenario) | clv_options_create(&options), 0);
    const clv_path out = scratch_path("threads");
    const char *const settings[][2] = {
        {"vary", "material.friction=0.3,0.6"}, {"engines", "dem"}, {"seeds", "2"}, {"out", out.string}};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(clv_options_set(options, settings[i][0], settings[i][1]), CLV_OK);
    }
    assert_int_equal(clv_sweep(scenario, options, &results), CLV_OK);
    outcome own = {.json = json_loads(clv_results_text(results, CLV_FORMAT_JSON), 0, NULL)};
    assert_hashes(&own, hashes);
    json_decref(own.json);
    json_decref(hashes);
    clv_results_destroy(results);
    clv_options_destroy(options);
    clv_scenario_destroy(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_the_run_that_run_gives_even_from_a_shared_specimen),
        cmocka_unit_test(a_parameter_of_the_preparation_shares_no_specimen),
        cmocka_unit_test(nor_does_anything_else_that_shapes_it),
        cmocka_unit_test(a_key_of_another_engine_counts_where_a_stage_reads_it),
        cmocka_unit_test(scans_reach_as_far_in_a_sweep_as_in_a_run),
        cmocka_unit_test(one_warning_serves_all_the_runs_that_have_it),
        cmocka_unit_test(a_mean_of_only_some_seeds_is_called_so),
        cmocka_unit_test(the_summary_has_students_intervals),
        cmocka_unit_test(run_again_it_does_only_what_is_missing_and_drops_nothing),
        cmocka_unit_test(a_failed_case_is_recorded_and_the_rest_go_on),
        cmocka_unit_test(so_is_one_whose_process_dies_and_resume_tries_it_again),
        cmocka_unit_test(a_second_command_on_the_folder_is_turned_away),
        cmocka_unit_test(cases_come_from_a_table_as_a_spreadsheet_saves_it),
        cmocka_unit_test(bad_sweeps_are_refused_before_any_folder_is_made),
        cmocka_unit_test(the_library_alone_sweeps_on_threads_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, write_scenario, NULL);
}
