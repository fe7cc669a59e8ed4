/* The stored form of a run's result. */
#include "state/stored.h"

#define RESULT(member) CLV_MEMBER(clv_run_result, member)
static const clv_layout result_layout =
    CLV_LAYOUT(clv_run_result, RESULT(threads), RESULT(cores_shared), RESULT(at_rest), RESULT(angle_is_input),
               RESULT(state_hash), RESULT(figure_count));

static const clv_layout figure_layout =
    CLV_LAYOUT(clv_own_figure, CLV_MEMBER(clv_own_figure, name), CLV_MEMBER(clv_own_figure, value));

#define HEAP(member) CLV_MEMBER(clv_heap, member)
static const clv_layout heap_layout =
    CLV_LAYOUT(clv_heap, HEAP(form), HEAP(angle_deg), HEAP(angle_spread_deg), HEAP(cone_angle_deg),
               HEAP(height_m), HEAP(runout_m), HEAP(com_height_m), HEAP(grain_size_m), HEAP(centre_x_m),
               HEAP(centre_y_m), HEAP(ring_m), HEAP(flank_apex_m), HEAP(flank_from_m), HEAP(flank_to_m));

#define SOIL(member) CLV_MEMBER(clv_soil, member)
static const clv_layout soil_layout =
    CLV_LAYOUT(clv_soil, SOIL(figures), SOIL(fabric), SOIL(stress), SOIL(rose), SOIL(forces));

/* For rows that are arrays of numbers with names, so that the order of an enumeration is no part of a file.
 */
static clv_layout by_name(const char *const *names, size_t count, clv_member *members) {
    for (size_t i = 0; i < count; i++) {
        members[i] = (clv_member){names[i], 'd', i * sizeof(double), sizeof(double), 0};
    }
    return (clv_layout){members, count, count * sizeof(double)};
}

static void archive_figures(clv_archive *archive, clv_run_result *result) {
    clv_member members[CLV_FIELD_COUNT];
    const clv_layout fields = by_name(clv_field_names, CLV_FIELD_COUNT, members);
    clv_archive_rows(archive, "fields", &fields, result->fields, 1);
    if (!clv_archive_require(archive, result->figure_count <= CLV_FIGURES_MAX, "too many figures")) {
        result->figure_count = 0;
    }
    clv_archive_rows(archive, "figures", &figure_layout, result->figures, result->figure_count);
}

static void archive_heap(clv_archive *archive, clv_heap *heap) {
    clv_archive_rows(archive, "heap", &heap_layout, heap, 1);
    clv_archive_require(archive, (int)heap->form < CLV_HEAP_FORM_COUNT && (int)heap->form >= 0,
                        "an unknown form of heap");
    clv_archive_list(archive, "profile", &clv_doubles, &heap->profile_m, &heap->ring_count, NULL);
    clv_archive_grid(archive, "surface", &heap->surface);
}

static void archive_series(clv_archive *archive, clv_series *series) {
    clv_archive_items(archive, "series", sizeof *series->rows, &series->rows, &series->count,
                      &series->capacity);
    for (size_t i = 0; archive->loading && i < series->count; i++) {
        series->rows[i] = clv_series_blank();
    }
    clv_member members[CLV_SERIES_COUNT];
    const clv_layout columns = by_name(clv_series_names, CLV_SERIES_COUNT, members);
    clv_archive_rows(archive, "rows", &columns, series->rows, series->count);
    clv_archive_notes(archive, "further names", &series->further_names);
    size_t expected = series->count * series->further_names.count, count = expected;
    clv_archive_list(archive, "further", &clv_doubles, &series->further, &count, &series->further_capacity);
    clv_archive_require(archive, count == expected, "a series of the wrong size");
}

bool clv_archive_result(clv_archive *archive, clv_run_result *result) {
    clv_archive_chunk(archive, "result", 1);
    clv_archive_rows(archive, "result", &result_layout, result, 1);
    archive_figures(archive, result);
    clv_archive_datasets(archive, &result->datasets);
    archive_heap(archive, &result->heap);
    clv_archive_rows(archive, "soil", &soil_layout, result->soil, CLV_MOMENT_COUNT);
    archive_series(archive, &result->series);
    clv_archive_notes(archive, "warnings", &result->warnings);
    return clv_archive_record(archive, &result->record);
}
