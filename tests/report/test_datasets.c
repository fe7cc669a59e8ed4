/* Further tables and grids: into an archive, into a run's folder, and from there into the report. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include "io/dataset_files.h"
#include "report/page/dataset_data.h"
#include "report/page/report.h"

static clv_datasets sample(void) {
    static const clv_dataset profile = {.name = "profile",
                                        .caption = "Shift against depth.",
                                        .x = {"Shift", "m", .logarithmic = true},
                                        .y = {"Depth", .unit = "m"},
                                        .upright = true,
                                        .columns = {{.name = "depth_m"},
                                                    {"shift_m", "measured", CLV_TRACE_POINTS},
                                                    {"fit_m", "fit", CLV_TRACE_FIT}}};
    static const clv_dataset change = {
        .name = "change", .caption = "Cut and fill.", .scale = {"Change", .unit = "m"}, .diverging = true};
    static const clv_dataset kinds = {
        .name = "kinds", .caption = "Kinds.", .classes = {{"sea", 0x56B4E9}, {"land", 0xC8B078}}};
    double heights[] = {-2, -1, 0, 1, NAN, 0.5};
    const clv_grid grid = {3, 2, 500000, 4100000, 2, heights};
    clv_datasets all = {0};
    clv_dataset *table = NULL;
    assert_succeeds(table = clv_add_table_dataset(&all, &profile, &error));
    for (int i = 0; i < 4; i++) {
        const double row[] = {0.5 * i, pow(10, -i), i > 0 ? pow(10, -i) : NAN};
        assert_succeeds(clv_dataset_add_row(table, row, &error));
    }
    assert_succeeds(clv_add_map_dataset(&all, &change, &grid, &error) &&
                    clv_add_map_dataset(&all, &kinds, &grid, &error));
    return all;
}

static void assert_is_the_sample(const clv_datasets *all) {
    if (all->count != 3) {
        fail_test("three datasets were expected", __FILE__, __LINE__);
    }
    const clv_dataset *table = &all->items[0], *change = &all->items[1], *kinds = &all->items[2];
    assert_true(table->upright && table->x.logarithmic && table->columns[2].trace == CLV_TRACE_FIT);
    assert_int_equal(table->row_count, 4);
    assert_true(isnan(table->values[2]) && table->values[9] == 1.5);
    assert_relative(table->values[10], 0.001, 1e-12);
    assert_true(change->diverging && change->grid.west == 500000 && isnan(change->grid.heights[4]));
    assert_string_equal(change->scale.unit, "m");
    assert_int_equal(kinds->classes[1].colour, 0xC8B078);
}

static void save_folder(void) {
    clv_datasets all = sample();
    assert_succeeds(clv_make_folder(scratch_path("run").string, &error) &&
                    clv_save_datasets(&all, scratch_path("run").string, &error));
    clv_datasets_free(&all);
}

TEST(they_survive_an_archive) {
    clv_datasets all = sample(), loaded = {0};
    clv_archive out = {0}, in = {0};
    assert_true(clv_archive_chunk(&out, "test", 1) && clv_archive_datasets(&out, &all));
    assert_succeeds(clv_archive_seal(&out, &error) && clv_archive_open(&out.bytes, &in, &error));
    assert_true(clv_archive_chunk(&in, "test", 1) && clv_archive_datasets(&in, &loaded));
    assert_is_the_sample(&loaded);
    clv_archive_free(&in);
    clv_archive_free(&out);
    clv_datasets_free(&all);
    clv_datasets_free(&loaded);
}

TEST(they_are_read_back) {
    save_folder();
    assert_contains(contents_of("run/profile.csv"), "depth_m,shift_m,fit_m\n0,1,\n0.5,0.1,0.1\n");
    clv_path folder = scratch_path("run");
    clv_datasets read = {0};
    assert_succeeds(clv_read_dataset_list(folder.string, &read, &error));
    for (size_t i = 0; i < read.count; i++) {
        assert_succeeds(clv_read_dataset_data(folder.string, &read.items[i], &error));
    }
    assert_is_the_sample(&read);
    clv_datasets_free(&read);
}

static void save_results(void) {
    scratch_file("results.json",
                 "{\"format\": 1, \"warnings\": [], \"scenario\": {}, \"runs\": [{\"engine\": \"ca\", "
                 "\"varied\": {}, \"seed\": 1, \"dir\": \"run\"}], \"summary\": [{\"engine\": \"ca\", "
                 "\"varied\": {}, \"n\": 1}]}");
}

TEST(the_report_draws_them_and_notices_a_table_cut_short) {
    save_folder();
    save_results();
    scratch_file("run/series.csv", "step,time_s\n0,0\n");
    const clv_report_options options = {.limit = 10000000};
    clv_notes gaps = {0};
    assert_succeeds(
        clv_write_report(scratch_path("").string, scratch_path("").string, &options, &gaps, &error));
    assert_int_equal(gaps.count, 0);
    assert_contains(contents_of("report.html"), "href=\"./run/change.asc\"");
    assert_null(strstr(contents_of("report.html"), "Replay"));
    assert_contains(contents_of("figures/map-kinds-ca.svg"), ">land<");
    assert_contains(contents_of("figures/plot-profile-ca.csv"), "\"measured\",0.001,1.5");
    scratch_file("run/profile.csv", "depth_m,shift_m,fit_m\n0,1,\n");
    assert_refuses(
        clv_write_report(scratch_path("").string, scratch_path("").string, &options, &gaps, &error),
        "was written with 4");
}

static bool says_thinned(int rows) {
    clv_text series = {0};
    clv_text_printf(&series, "step,time_s,load_n\n");
    for (int i = 0; i < rows; i++) {
        clv_text_printf(&series, "%d,%d,1\n", i, i);
    }
    scratch_file("run/series.csv", series.bytes);
    clv_text_free(&series);
    clv_notes gaps = {0};
    assert_succeeds(clv_write_report(scratch_path("").string, scratch_path("").string,
                                     &(clv_report_options){.limit = 10000000}, &gaps, &error));
    assert_true(exists("figures/history-load_n.csv"));
    return strstr(contents_of("report.html"), "a peak may be missing") != NULL;
}

TEST(a_curve_that_leaves_rows_out_says_so) {
    save_folder();
    save_results();
    assert_false(says_thinned(599));
    assert_true(says_thinned(600));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_survive_an_archive),
        cmocka_unit_test(they_are_read_back),
        cmocka_unit_test(the_report_draws_them_and_notices_a_table_cut_short),
        cmocka_unit_test(a_curve_that_leaves_rows_out_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
