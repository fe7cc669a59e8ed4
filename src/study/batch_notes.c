#include "study/batch_notes.h"

#include "study/held_report.h"
#include "study/idle_keys.h"
#include "study/notes.h"

static bool is_done_alike(const clv_batch_case *which, const clv_batch_case *like) {
    return which->outcome == CLV_CASE_DONE && clv_same_kind(&which->result.kind, &like->result.kind);
}

/* Names the runs that have the warning, as in "gravity=5, seed 1, 2; gravity=9, seed 2". Returns the
 * length at which a terminal may cut the line short, or 0 where it is short enough. */
static size_t list_warned(const clv_batch *batch, const clv_batch_case *first, const char *warning,
                          clv_text *line) {
    enum { BRIEF_LENGTH = 300 };
    size_t point = SIZE_MAX, cut = 0;
    for (const clv_batch_case *which = first; which < batch->cases + batch->case_count; which++) {
        if (!is_done_alike(which, first) || !clv_has_warning(&which->result, warning)) {
            continue;
        }
        if (which->point != point) {
            cut = cut == 0 && which != first && line->length >= BRIEF_LENGTH ? line->length : cut;
            clv_text_printf(line, "%s", which == first ? "" : "; ");
            clv_describe_point(batch->points, which->point, line);
        }
        clv_text_printf(line, which->point != point ? ", seed %llu" : ", %llu",
                        (unsigned long long)which->seed);
        point = which->point;
    }
    return cut;
}

/* One line serves all the runs of one kind that have the warning. What to do about it comes before a list
 * that may be long. */
static void note_warning(const clv_batch *batch, const clv_batch_case *first, const char *warning,
                         clv_notes *warnings) {
    size_t runs = 0, warned = 0;
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        bool is_warned = is_done_alike(which, first) && clv_has_warning(&which->result, warning);
        if (is_warned && which < first) {
            return;
        }
        runs += is_done_alike(which, first);
        warned += is_warned;
    }
    const clv_label label = clv_run_label(&first->result.kind);
    if (warned == runs) {
        clv_notes_add(warnings, "%s, in every run: %s", label.string, warning);
        return;
    }
    clv_text line = {0};
    clv_text_printf(&line, "%s, in %zu of %zu runs: %s (", label.string, warned, runs, warning);
    const clv_subject subject = {.brief_length = list_warned(batch, first, warning, &line)};
    clv_notes_add_about(warnings, &subject, "%s)", clv_text_string(&line));
    clv_text_free(&line);
}

void clv_note_batch(const clv_batch *batch, clv_notes *notes, clv_notes *warnings) {
    clv_warn_of_unheld(batch, warnings);
    clv_copy_true_of_batch(batch, &batch->notes, notes);
    clv_copy_true_of_batch(batch, &batch->warnings, warnings);
    clv_warn_of_flat_keys(batch, warnings);
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        for (size_t i = 0; which->outcome == CLV_CASE_DONE && i < which->result.warnings.count; i++) {
            note_warning(batch, which, which->result.warnings.items[i], warnings);
        }
        clv_note_shared_cores(&which->result, notes);
    }
}
