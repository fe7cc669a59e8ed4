/* The files follow the kernel's pages on cgroups, versions 1 and 2. */
#include "support/support.h"

#include <dlfcn.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "base/cores.h"
#include "support/process.h"

static double quota_with(const char *membership, const char *files) {
    const char *put = "put() { mkdir -p \"mount/${1%/*}\" && echo \"$2\" >\"mount/$1\"; }";
    assert_int_equal(await_process(start_process(AS_WE_ARE, "rm -rf mount; %s; %s", put, files))->status, 0);
    return clv_cpu_quota(scratch_file("cgroup", membership).string, scratch_path("mount").string);
}

TEST(the_tightest_quota_of_a_group_and_its_ancestors_counts) {
    static const struct {
        const char *membership, *files;
        double cores;
    } cases[] = {
        {"0::/\n", "put ./cpu.max '150000 100000'", 1.5},
        {"0::/job/step\n", "put job/cpu.max '400000 100000'; put job/step/cpu.max '100000 50000'", 2},
        {"0::/job/step\n", "put job/cpu.max '300000 100000'; put job/step/cpu.max 'max 100000'", 3},
        {"0::/a b:c\n", "put 'a b:c/cpu.max' '50000 100000'", 0.5},
        {"5:cpuset:/other\n4:cpuacct,cpu:/job/step\n0::/job\n",
         "put cpu/job/step/cpu.cfs_quota_us -1; put cpu/job/step/cpu.cfs_period_us 100000; "
         "put cpu/job/cpu.cfs_quota_us 250000; put cpu/job/cpu.cfs_period_us 100000; "
         "put cpu/other/cpu.cfs_quota_us 100000; put cpu/other/cpu.cfs_period_us 100000",
         2.5},
        /* A container whose own group is mounted as the root. */
        {"4:cpu,cpuacct:/docker/abc\n", "put cpu/cpu.cfs_quota_us 200000; put cpu/cpu.cfs_period_us 100000",
         2},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_near(quota_with(cases[i].membership, cases[i].files), cases[i].cores, 0);
    }
}

TEST(files_that_set_no_quota_give_none) {
    assert_true(isinf(quota_with("0::/job\n", "put job/cpu.max 'max 100000'; put jobs/cpu.max '1000 1000'")));
    assert_true(isinf(quota_with("0::/job\n", "put job/cpu.max '1000 0'")));
    assert_true(isinf(quota_with("\nnonsense\n1:cpu\n0::", "true")));
    assert_true(isinf(clv_cpu_quota(scratch_path("absent").string, scratch_path("mount").string)));
}

TEST(a_job_script_may_set_the_default) {
    unsetenv("OMP_NUM_THREADS");
    int cores = clv_core_count();
    setenv("OMP_NUM_THREADS", "7,2", 1);
    assert_int_equal(clv_core_count(), 7);
    setenv("OMP_NUM_THREADS", "", 1);
    assert_int_equal(clv_core_count(), cores);
}

static void *count_own_cores(void *count) {
    cpu_set_t cores;
    *(int *)count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
    return NULL;
}

TEST(a_program_that_openmp_has_bound_keeps_its_cores) {
    int before = 0, bound = 0, started = 0, threads = clv_core_count();
    count_own_cores(&before);
    setenv("OMP_PLACES", "threads", 1);
    if (before < 2 || !dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL)) {
        skip();
    }
    count_own_cores(&bound);
    assert_int_equal(bound, 1);
    pthread_t thread;
    assert_true(clv_start_thread(&thread, count_own_cores, &started));
    pthread_join(thread, NULL);
    assert_int_equal(started, before);
    assert_int_equal(clv_core_count(), threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_of_a_group_and_its_ancestors_counts),
        cmocka_unit_test(files_that_set_no_quota_give_none),
        cmocka_unit_test(a_job_script_may_set_the_default),
        cmocka_unit_test(a_program_that_openmp_has_bound_keeps_its_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
