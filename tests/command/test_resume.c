/* Signals, damaged checkpoints, full disks and folders that cannot be written. */
#include "support/support.h"

#include <signal.h>

#include "base/draft.h"
#include "support/process.h"

#define RUN "run small.yaml --threads 1 --json"
#define NEWEST "checkpoints/dem-clump-seed-1.newest.clv"
#define OLDER "checkpoints/dem-clump-seed-1.older.clv"

static json_t *unbroken;

static void shell(const char *line) {
    assert_int_equal(await_process(start_process(AS_WE_ARE, "%s", line))->status, 0);
}

/* Leaves `stopped`: a run that SIGTERM ended, whose scans and sieve curve have gone since. */
static int stop_a_run(void **state) {
    (void)state;
    scratch_file("small.yaml", "grains: {source: scans, sieve: sieve.csv, count: 30}\n"
                               "material: {young: 5 MPa}\nexperiment: {radius: 55 mm, duration: 5 s}\n"
                               "dem: {spheres: 3}\noutput: {checkpoint_every: 1 ms}\n");
    scratch_file("sieve.csv", "size (mm),passing\n25,0\n32,100\n");
    assert_int_equal(colluvia("grains --generate 2 --out made")->status, 0);
    shell("mkdir scans && cp $(find made -name '*.stl') scans");
    unbroken = hashes_in(colluvia(RUN " --out whole --set output.checkpoint_every=never"));
    pid_t process = start_process(AS_WE_ARE, "exec $COLLUVIA " RUN " --out stopped");
    await_file("stopped/" OLDER);
    kill(process, SIGTERM);
    kill(process, SIGTERM);
    const outcome *result = await_process(process);
    assert_int_equal(result->status, 130);
    assert_contains(result->messages.bytes, "`colluvia resume stopped`");
    shell("rm -r scans sieve.csv small.yaml");
    scratch_file("spheres.yaml",
                 "grains: {source: sphere, size: 10 mm, count: 30}\nmaterial: {young: 1 MPa}\n"
                 "experiment: {radius: 18 mm}\n");
    return 0;
}

static int forget_the_run(void **state) {
    (void)state;
    json_decref(unbroken);
    return 0;
}

static void copy_the_run(const char *then) {
    shell("rm -rf copy && cp -r stopped copy && cd copy/checkpoints && "
          "for file in *.clv; do cp $file $file.sound; done");
    shell(then);
}

TEST(it_resumes_from_elsewhere_without_its_files_and_then_has_nothing_to_do) {
    copy_the_run("rm copy/checkpoints/*.sound");
    assert_hashes(await_process(start_process(AS_WE_ARE, "cd copy && exec $COLLUVIA resume . --json")),
                  unbroken);
    assert_false(exists("copy/checkpoints"));
    assert_true(exists("copy/report.html"));
    shell("cmp copy/runs/dem-clump-seed-1/series.csv whole/runs/dem-clump-seed-1/series.csv");
    assert_hashes(colluvia("resume copy --json"), unbroken);
    assert_contains(colluvia("resume copy")->out.bytes, "Nothing is left to do");
}

TEST(a_damaged_checkpoint_is_named_and_passed_over) {
    copy_the_run("truncate -s 900 copy/" NEWEST);
    const outcome *result = colluvia("resume copy --json");
    assert_hashes(result, unbroken);
    assert_contains(result->messages.bytes, "copy/" NEWEST ": the file is cut short");

    copy_the_run("for file in " NEWEST " " OLDER " checkpoints/study.clv; do "
                 "printf xxxx | dd of=copy/$file bs=1 seek=700 conv=notrunc; done");
    result = colluvia("resume copy --json");
    assert_hashes(result, unbroken);
    assert_contains(result->messages.bytes, OLDER ": the file is damaged");
    assert_contains(result->messages.bytes, "its spare copy serves");
}

TEST(what_cannot_be_resumed_is_refused_and_kept) {
    copy_the_run("truncate -s 100 copy/checkpoints/study*.clv");
    const outcome *result = colluvia("resume copy");
    assert_int_equal(result->status, 2);
    assert_contains(result->messages.bytes, "study.clv: the file is cut short");
    shell("cmp copy/" NEWEST " copy/" NEWEST ".sound");
    assert_contains(colluvia("resume nowhere")->messages.bytes, "does not exist");
    assert_contains(colluvia("resume made")->messages.bytes, "holds no checkpoints");
    result = colluvia("run spheres.yaml --out stopped");
    assert_int_equal(result->status, 2);
    assert_contains(result->messages.bytes, "`colluvia resume stopped` goes on");
    assert_int_equal(colluvia("run spheres.yaml --set dem.law=linear --out stopped --overwrite")->status, 2);
    assert_true(exists("stopped/" NEWEST));
}

/* A limit on the size of files fails writes as a full disk does. It counts blocks of 512 bytes. */
static const outcome *with_little_room(int blocks, const char *arguments) {
    const outcome *result =
        await_process(start_process(AS_WE_ARE, "ulimit -f %d; exec $COLLUVIA %s", blocks, arguments));
    assert_int_equal(result->status, 1);
    assert_contains(result->messages.bytes, "cannot be written: File too large");
    return result;
}

TEST(a_full_disk_loses_no_checkpoint) {
    copy_the_run("true");
    assert_contains(with_little_room(16, "resume copy")->messages.bytes, "`colluvia resume copy`");
    assert_int_equal(count_files("copy/checkpoints/*" CLV_DRAFT_ENDING), 0);
    shell("cmp copy/" OLDER " copy/" NEWEST ".sound || cmp copy/" NEWEST " copy/" NEWEST ".sound");
    assert_hashes(colluvia("resume copy --json"), unbroken);
}

TEST(nor_an_earlier_result) {
    shell("cp -r whole before");
    for (int blocks = 1; blocks <= 64; blocks *= 4) {
        with_little_room(blocks, "run spheres.yaml --out whole --overwrite");
        shell("diff -r -x checkpoints whole before");
    }
    with_little_room(16, "sweep spheres.yaml --vary material.friction=0.3,0.4 --engines dem --out swept");
    assert_false(exists("swept/results.json"));
}

TEST(a_file_with_the_name_of_a_folder_is_the_users_and_is_kept) {
    static const char *const obstacles[][2] = {{"rm -r runs && echo mine >runs", "runs is a file"},
                                               {"rm results.csv && mkdir results.csv", "csv is a folder"}};
    for (size_t i = 0; i < 2; i++) {
        const outcome *result = await_process(start_process(
            AS_WE_ARE,
            "rm -rf taken before && cp -r whole taken && (cd taken && %s) && cp -r taken before && "
            "exec $COLLUVIA run spheres.yaml --out taken --overwrite",
            obstacles[i][0]));
        assert_int_equal(result->status, 2);
        assert_contains(result->messages.bytes, obstacles[i][1]);
        shell("diff -r taken before");
    }
}

TEST(a_folder_that_cannot_be_written_is_named_before_any_run) {
    static const char *const commands[] = {"resume copy", "run spheres.yaml --out copy/new",
                                           "sweep spheres.yaml --vary gravity=1,2 --out copy"};
    copy_the_run("chmod 555 copy");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const outcome *result = await_process(start_process(UNPRIVILEGED, "exec $COLLUVIA %s", commands[i]));
        assert_int_equal(result->status, 1);
        assert_contains(result->messages.bytes, "Permission denied");
    }
    shell("chmod 755 copy && cmp copy/" NEWEST " copy/" NEWEST ".sound");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_resumes_from_elsewhere_without_its_files_and_then_has_nothing_to_do),
        cmocka_unit_test(a_damaged_checkpoint_is_named_and_passed_over),
        cmocka_unit_test(what_cannot_be_resumed_is_refused_and_kept),
        cmocka_unit_test(a_full_disk_loses_no_checkpoint),
        cmocka_unit_test(nor_an_earlier_result),
        cmocka_unit_test(a_file_with_the_name_of_a_folder_is_the_users_and_is_kept),
        cmocka_unit_test(a_folder_that_cannot_be_written_is_named_before_any_run),
    };
    return cmocka_run_group_tests(tests, stop_a_run, forget_the_run);
}
