#include "base/cores.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for 8,192 cores, the most that Linux is built for. */
typedef struct core_set {
    cpu_set_t parts[8];
} core_set;

/* Under OMP_PROC_BIND or OMP_PLACES, GNU OpenMP binds the first thread of a program to one place as soon as
 * it is loaded, by the program itself or by a module of Python. Its places are the cores that the process
 * had. */
static void add_openmp_places(core_set *cores) {
    void *openmp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!openmp) {
        return;
    }
    int (*count_places)(void) = (int (*)(void))dlsym(openmp, "omp_get_num_places");
    int (*count_cores)(int) = (int (*)(int))dlsym(openmp, "omp_get_place_num_procs");
    void (*list_cores)(int, int *) = (void (*)(int, int *))dlsym(openmp, "omp_get_place_proc_ids");
    int ids[CHAR_BIT * sizeof *cores];
    for (int place = 0; count_places && count_cores && list_cores && place < count_places(); place++) {
        list_cores(place, ids);
        for (int i = 0; i < count_cores(place); i++) {
            CPU_SET_S((size_t)ids[i], sizeof *cores, cores->parts);
        }
    }
    dlclose(openmp);
}

static core_set allowed_cores(void) {
    core_set cores = {0};
    sched_getaffinity(0, sizeof cores, cores.parts);
    add_openmp_places(&cores);
    return cores;
}

bool clv_start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
    const core_set cores = allowed_cores();
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setaffinity_np(&attributes, sizeof cores, cores.parts);
    int failure = pthread_create(thread, &attributes, run, context);
    pthread_attr_destroy(&attributes);
    /* A sandbox may forbid setting an affinity. */
    return failure == 0 || pthread_create(thread, NULL, run, context) == 0;
}

/* The first two numbers of a cgroup's file; 0 for what is missing or is a word, such as "max". */
static void read_numbers(const char *hierarchy, const char *group, const char *name, double numbers[2]) {
    char path[PATH_MAX], line[64] = "", *rest = NULL;
    bool fits = snprintf(path, sizeof path, "%s%s/%s", hierarchy, group, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        (void)fclose(file);
    }
    numbers[0] = strtod(line, &rest);
    numbers[1] = strtod(rest, NULL);
}

static double quota_of(const char *mount, const char *group, bool is_v2) {
    double quota[2], period[2];
    if (is_v2) {
        read_numbers(mount, group, "cpu.max", quota);
        period[0] = quota[1];
    } else {
        char hierarchy[PATH_MAX];
        snprintf(hierarchy, sizeof hierarchy, "%s/cpu", mount);
        read_numbers(hierarchy, group, "cpu.cfs_quota_us", quota);
        read_numbers(hierarchy, group, "cpu.cfs_period_us", period);
    }
    return quota[0] > 0 && period[0] > 0 ? quota[0] / period[0] : INFINITY;
}

static bool lists_cpu(char *controllers) {
    while (controllers) {
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* A line is ID:CONTROLLERS:GROUP, with no controllers in version 2. A container may see its own group mounted
 * as the root, where the walk up the ancestors ends. */
static double quota_in_line(char *line, const char *mount) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":"), *group = strsep(&line, "\n");
    bool is_v2 = group && !controllers[0];
    double least = INFINITY;
    if (group && (is_v2 || lists_cpu(controllers))) {
        for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
            *end = '\0';
            least = fmin(least, quota_of(mount, group, is_v2));
        }
    }
    return least;
}

double clv_cpu_quota(const char *membership, const char *mount) {
    double least = INFINITY;
    FILE *file = fopen(membership, "re");
    if (file) {
        for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
            least = fmin(least, quota_in_line(line, mount));
        }
        (void)fclose(file);
    }
    return least;
}

int clv_core_count(void) {
    /* Job scripts set it for threaded programs of any kind. */
    const char *asked = getenv("OMP_NUM_THREADS");
    double count = asked ? (double)strtol(asked, NULL, 10) : 0;
    if (count < 1) {
        const core_set cores = allowed_cores();
        count = fmin(CPU_COUNT_S(sizeof cores, cores.parts),
                     ceil(clv_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
    }
    return (int)fmax(1, fmin(count, CLV_THREADS_MAX));
}
