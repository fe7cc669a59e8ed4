/* What each release stored, as `freeze` kept it, must open in this one. */
#include "support/support.h"

#include <glob.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/process.h"

static void shell(const char *line) {
    assert_int_equal(await_process(start_process(AS_WE_ARE, "%s", line))->status, 0);
}

/* Each is copied to `old` in turn. */
static void for_each_release(void (*check)(void)) {
    glob_t releases;
    assert_int_equal(glob(SOURCE_DIR "/tests/stored/[0-9]*", 0, NULL, &releases), 0);
    for (size_t i = 0; i < releases.gl_pathc; i++) {
        pid_t copy = start_process(AS_WE_ARE, "rm -rf old && cp -r '%s' old", releases.gl_pathv[i]);
        assert_int_equal(await_process(copy)->status, 0);
        check();
    }
    globfree(&releases);
}

static size_t count_stored(const char *name, const char *ending) {
    char pattern[128];
    snprintf(pattern, sizeof pattern, "old/%s/checkpoints/*.%s.clv", name, ending);
    return count_files(pattern);
}

/* A run that could not find its checkpoint would leave it lying, and one that passed it over would name it.
 */
static const outcome *resume(const char *name) {
    assert_int_equal(count_stored(name, "newest"), 1);
    const outcome *result = colluvia("resume old/%s --json --threads 1", name);
    if (result->status != 0 || strstr(clv_text_string(&result->messages), "checkpoints/")) {
        fail_test(clv_text_string(&result->messages), __FILE__, __LINE__);
    }
    assert_int_equal(count_stored(name, "newest"), 0);
    return result;
}

static void check_runs(void) {
    static const char *const runs[][3] = {
        {"clumps", "dem", "check"},       {"surfaces", "dem", "check"},      {"rain", "dem", "check"},
        {"bullet", "bullet", "check"},    {"ground", "ca", "check"},         {"coast", "ca", "check"},
        {"column", "ca", "com_height_m"}, {"channel", "ca", "com_height_m"}, {"comparison", "dem", "check"}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        double resumed = number_in(run_in(resume(runs[i][0]), 0), runs[i][2]);
        const outcome *fresh = colluvia(
            "run old/%s.yaml --engine %s --json --threads 1 --out fresh --overwrite", runs[i][0], runs[i][1]);
        assert_true(resumed > 0);
        assert_relative(resumed, number_in(run_in(fresh, 0), runs[i][2]), 0.02);
    }
}

TEST(checkpoints_of_every_engine_end_as_their_scenarios_do_today) {
    for_each_release(check_runs);
}

/* A finished run that went by another name now would be done again, and stored twice. */
static void check_studies(void) {
    assert_int_equal(json_array_size(json_object_get(resume("sweep")->json, "runs")), 3);
    assert_int_equal(count_stored("sweep", "result"), 3);

    const json_t *results = resume("calibration")->json;
    assert_string_equal(string_in(json_object_get(results, "calibration"), "verdict"), "found");
    assert_int_equal(json_array_size(json_object_get(results, "runs")),
                     count_stored("calibration", "result"));
}

TEST(sweeps_and_calibrations_keep_their_finished_runs) {
    for_each_release(check_studies);
}

static void check_results(void) {
    const outcome *result = colluvia("report old/results");
    assert_int_equal(result->status, 0);
    assert_string_equal(clv_text_string(&result->messages), "");
    assert_int_equal(colluvia("report old/sweep")->status, 0);
    assert_true(exists("old/results/report.html") && exists("old/sweep/report.html"));
    assert_int_equal(colluvia("run old/results.yaml --explain")->status, 0);
}

TEST(results_give_a_report_and_their_scenario_is_read) {
    for_each_release(check_results);
}

/* Sets the byte that lies `offset` past a mark, and mends the checksums as docs/checkpoints.md gives them. */
static void alter(const char *path, const char *mark, size_t mark_size, size_t offset, char byte) {
    enum { FIRST_CHUNK = 8, CHECKED_FROM = 4, LENGTH_AT = 8, HEAD = 40 };
    clv_text file;
    assert_succeeds(clv_read_file(path, SIZE_MAX - 1, &file, &error));
    char *found = memmem(file.bytes, file.length, mark, mark_size);
    assert_non_null(found);
    found[offset] = byte;
    uint64_t length = 0;
    for (char *chunk = file.bytes + FIRST_CHUNK; chunk < file.bytes + file.length; chunk += HEAD + length) {
        memcpy(&length, chunk + LENGTH_AT, sizeof length);
        uint32_t sum = libdeflate_crc32(0, (const char *)chunk + CHECKED_FROM, HEAD - CHECKED_FROM + length);
        memcpy(chunk, &sum, sizeof sum);
    }
    assert_succeeds(clv_write_file(path, &file, &error));
    clv_text_free(&file);
}

/* Of the first chunk. */
static void raise_version(const char *name) {
    alter(scratch_path(name).string, "\x89", 1, 12, 99);
}

static void check_mixed_versions(void) {
    static const char column[] = "version\0s";
    glob_t finished;
    assert_int_equal(glob(scratch_path("old/sweep/checkpoints/*.result.clv").string, 0, NULL, &finished), 0);
    alter(finished.gl_pathv[0], column, strlen(column) + 2, strlen(column) + 2 + sizeof(uint32_t), '0');
    globfree(&finished);
    assert_contains(resume("sweep")->messages.bytes, "some runs were done by version 0.");
}

TEST(runs_of_another_version_are_not_passed_off_as_this_ones) {
    for_each_release(check_mixed_versions);
}

static void check_later(void) {
    static const char *const refusals[][2] = {
        {"resume old/sweep", "a later Colluvia wrote the file"},
        {"sweep old/sweep.yaml --vary gravity=9 --out old/sweep", "a later Colluvia wrote the file"},
        {"resume old/comparison", "a later Colluvia wrote the file"},
        {"report old/results", "format 99 needs a newer Colluvia"},
        {"run old/results.yaml", "a newer Colluvia"}};
    raise_version("old/sweep/checkpoints/study.clv");
    raise_version("old/comparison/checkpoints/dem-sphere-seed-1.newest.clv");
    shell("sed -i 's/\"format\": *[0-9]*/\"format\": 99/' old/results/results.json && "
          "sed -i 's/^version: .*/version: 99/' old/results.yaml && rm -rf before && cp -r old before");
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const outcome *result = colluvia("%s", refusals[i][0]);
        assert_contains(clv_text_string(&result->messages), refusals[i][1]);
        assert_int_equal(result->status, 2);
    }
    shell("diff -r -x 'study*.clv' old before && cmp old/sweep/checkpoints/study.clv "
          "before/sweep/checkpoints/study.clv");
}

TEST(a_later_format_is_refused_and_left_alone) {
    for_each_release(check_later);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_of_every_engine_end_as_their_scenarios_do_today),
        cmocka_unit_test(sweeps_and_calibrations_keep_their_finished_runs),
        cmocka_unit_test(results_give_a_report_and_their_scenario_is_read),
        cmocka_unit_test(runs_of_another_version_are_not_passed_off_as_this_ones),
        cmocka_unit_test(a_later_format_is_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
