#include "shape/import/mixed_units.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/statistics.h"

/* The closest units in use differ tenfold, and the grains of one sample spread about twofold or more. */
static const double SUSPECT_GAP = 4;

enum { MAX_NAMED = 12 };

typedef struct size_range {
    size_t first, count;
} size_range;

/* The longest run of sorted sizes without a gap. */
static size_range usual_sizes(const double *sizes, size_t count) {
    size_range longest = {0};
    size_range run = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && sizes[i] > SUSPECT_GAP * sizes[i - 1]) {
            run = (size_range){i, 0};
        }
        run.count++;
        longest = run.count > longest.count ? run : longest;
    }
    return longest;
}

static void name_odd_files(const clv_scan_set *set, double smallest, double largest, clv_text *names) {
    size_t odd_count = 0;
    for (size_t i = 0; i < set->count; i++) {
        const clv_scan *scan = &set->scans[i];
        if ((scan->size < smallest || scan->size > largest) && odd_count++ < MAX_NAMED) {
            clv_text_printf(names, "%s%s (%.3g)", odd_count > 1 ? ", " : "", clv_base_name(scan->file),
                            scan->size);
        }
    }
    if (odd_count > MAX_NAMED) {
        clv_text_printf(names, " and %zu more", odd_count - MAX_NAMED);
    }
}

static bool warn(clv_scan_set *set, const double *sizes, size_range usual, clv_error *error) {
    double smallest = sizes[usual.first];
    double largest = sizes[usual.first + usual.count - 1];
    clv_text names = {0};
    name_odd_files(set, smallest, largest, &names);
    clv_notes_add_about(
        &set->warnings, &(clv_subject){.topic = CLV_TOPIC_MIXED_UNITS},
        "the files seem to mix units: %zu of %zu grains are %.3g to %.3g across in their files, but not %s",
        usual.count, set->count, smallest, largest, clv_text_string(&names));
    bool complete = !names.incomplete && !set->warnings.incomplete;
    clv_text_free(&names);
    return complete || clv_out_of_memory(error);
}

bool clv_check_units(clv_scan_set *set, clv_error *error) {
    double *sizes = clv_allocate(set->count, sizeof *sizes, error);
    if (!sizes) {
        return false;
    }
    for (size_t i = 0; i < set->count; i++) {
        sizes[i] = set->scans[i].size;
    }
    clv_sort_numbers(sizes, set->count);
    size_range usual = usual_sizes(sizes, set->count);
    clv_notes_remove(&set->warnings, CLV_TOPIC_MIXED_UNITS);
    bool ok = usual.count == set->count || warn(set, sizes, usual, error);
    free(sizes);
    return ok;
}
