/* Relaxes a column as high as its radius to rest at 30 degrees, and prints the time and the heights' hash. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "engines/heightfield/slump.h"
#include "support/plain_sweep.h"

static bool relax(clv_slump *slump, size_t *sweeps, clv_error *error) {
    for (*sweeps = 0; !clv_slump_at_rest(slump); ++*sweeps) {
        if (!clv_slump_step(slump, error)) {
            return false;
        }
    }
    return true;
}

static bool run(const char *mode, int cells, int threads, clv_error *error) {
    clv_ca_options options = {.angle_deg = 30, .cells = cells, .coarse_to_fine = strcmp(mode, "coarse") == 0};
    clv_slump slump;
    if (!clv_slump_create(1, 1, &options, threads, &slump, error)) {
        return false;
    }
    size_t sweeps = 0;
    double start = clv_wall_seconds();
    bool ok = strcmp(mode, "plain") == 0 ? relax_plainly(&slump.field, &sweeps, error)
                                         : relax(&slump, &sweeps, error);
    if (ok) {
        printf("seconds %.3f hash %016" PRIx64 " sweeps %zu\n", clv_wall_seconds() - start,
               hash_of_heights(&slump.field), sweeps);
    }
    clv_tiled_field_free(&slump.field);
    return ok;
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    long cells = argc > 2 ? strtol(argv[2], NULL, 10) : 256;
    long threads = argc > 3 ? strtol(argv[3], NULL, 10) : 1;
    bool known = strcmp(mode, "plain") == 0 || strcmp(mode, "engine") == 0 || strcmp(mode, "coarse") == 0;
    if (!known || argc > 4 || cells < 16 || cells > 8192 || threads < 1 || threads > 1024) {
        fprintf(stderr, "usage: bench_heightfield plain|engine|coarse [CELLS (16 to 8192) [THREADS]]\n");
        return 2;
    }
    clv_error error;
    if (!run(mode, (int)cells, (int)threads, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
