#include "run/case.h"

#include "state/checkpoint.h"

clv_run_kind clv_case_kind(const clv_case *spec) {
    static const char *const refinement_names[CLV_REFINEMENT_COUNT] = {
        [CLV_HALF_TIME_STEP] = "half the time step",
        [CLV_TWICE_THE_ITERATIONS] = "twice the iterations",
        [CLV_TEN_TIMES_THE_STIFFNESS] = "ten times the stiffness",
        [CLV_TWICE_THE_CELLS] = "twice the cells",
    };
    return (clv_run_kind){clv_engine_names[spec->engine],
                          spec->shapes ? clv_shape_kind_names[spec->shapes[0].kind] : NULL,
                          refinement_names[spec->refinement]};
}

clv_run_result clv_blank_result(const clv_case *spec) {
    clv_run_result result = {.kind = clv_case_kind(spec),
                             .seed = spec->seed,
                             .threads = spec->threads,
                             .heap = clv_unmeasured_heap()};
    for (size_t i = 0; i < CLV_FIELD_COUNT; i++) {
        result.fields[i] = NAN;
    }
    return result;
}

bool clv_keeps_files(const clv_case *spec) {
    int runs = clv_setting(spec->model->settings, CLV_KEY_OUTPUT_RUNS)->word;
    bool is_first = spec->seed == spec->model->seed && spec->refinement == CLV_AS_ASKED;
    return runs == CLV_KEEP_ALL || (runs == CLV_KEEP_FIRST && is_first);
}

bool clv_archive_settled(clv_archive *archive, clv_settled *settled) {
    clv_archive_chunk(archive, "settled", 1);
    return clv_archive_list(archive, "grains", &clv_grain_layout, &settled->grains, &settled->count, NULL);
}
