#include "study/batch_json.h"

#include "base/memory.h"
#include "io/results_json.h"
#include "io/settings_json.h"
#include "study/batch_notes.h"
#include "study/held_report.h"
#include "study/summary.h"

typedef struct lists {
    json_t *runs, *summary, *failed;
    clv_notes *warnings;
} lists;

static json_t *varied_json(const clv_points *points, size_t point) {
    json_t *varied = json_object();
    for (size_t i = 0; i < points->keys.count; i++) {
        const char *key = points->keys.items[i], *text = clv_point_value(points, point, i), *unit = NULL;
        double number = 0;
        bool is_number = clv_point_number(key, text, &number, &unit);
        varied = clv_json_set(varied, key, is_number ? clv_json_number(number) : clv_json_string(text));
    }
    return varied;
}

static json_t *keys_json(const clv_points *points) {
    json_t *keys = json_array();
    for (size_t i = 0; i < points->keys.count; i++) {
        const char *key = points->keys.items[i], *unit = "";
        for (size_t point = 0; point < points->count && !unit[0]; point++) {
            const char *own = "";
            unit = clv_point_number(key, clv_point_value(points, point, i), &(double){0}, &own) ? own : "";
        }
        keys = clv_json_append(keys, json_pack("{s:o, s:s}", "key", clv_json_string(key), "unit", unit));
    }
    return keys;
}

static json_t *failure_json(const clv_batch *batch, const clv_batch_case *which) {
    return json_pack("{s:s, s:s?, s:o, s:I, s:o}", "engine", which->result.kind.engine, "shape",
                     which->result.kind.shape, "varied", varied_json(batch->points, which->point), "seed",
                     (json_int_t)which->seed, "error", clv_json_string(which->failure));
}

static void add_rows(const clv_batch *batch, size_t point, const clv_comparison *group, lists *all) {
    for (size_t i = 0; i < group->run_count; i++) {
        all->runs = clv_json_append(all->runs, clv_json_set(clv_run_json(&group->runs[i]), "varied",
                                                            varied_json(batch->points, point)));
    }
    for (size_t i = 0; i < group->summary_count; i++) {
        all->summary =
            clv_json_append(all->summary, clv_json_set(clv_summary_json(&group->summaries[i]), "varied",
                                                       varied_json(batch->points, point)));
    }
    clv_text where = {0};
    clv_describe_point(batch->points, point, &where);
    for (size_t i = 0; i < group->warnings.count; i++) {
        clv_notes_add(all->warnings, "%s: %s", clv_text_string(&where), group->warnings.items[i]);
    }
    clv_text_free(&where);
}

/* `room` holds a result for each case. They are borrowed, so the group forgets them before it is freed. */
static bool add_point(const clv_batch *batch, size_t point, clv_run_result *room, lists *all,
                      clv_error *error) {
    clv_comparison group = {.runs = room};
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        if (which->point == point && which->outcome == CLV_CASE_DONE) {
            group.runs[group.run_count++] = which->result;
        } else if (which->point == point && which->outcome == CLV_CASE_FAILED) {
            all->failed = clv_json_append(all->failed, failure_json(batch, which));
        }
    }
    bool ok = clv_summarise(&group, error);
    if (ok) {
        add_rows(batch, point, &group, all);
    }
    group.runs = NULL;
    group.run_count = 0;
    clv_comparison_free(&group);
    return ok;
}

json_t *clv_batch_json(const clv_batch *batch, const char *title, const char *command, const char *failure,
                       clv_notes *warnings, clv_error *error) {
    lists all = {.runs = json_array(), .summary = json_array(), .failed = json_array(), .warnings = warnings};
    clv_notes notes = {0};
    clv_text heading = {0};
    clv_text_printf(&heading, "%s", title);
    clv_state_held(batch, &heading);
    clv_note_batch(batch, &notes, warnings);
    clv_run_result *room = clv_allocate(batch->case_count, sizeof *room, error);
    bool ok = room != NULL;
    for (size_t point = 0; ok && point < batch->points->count; point++) {
        ok = add_point(batch, point, room, &all, error);
    }
    free(room);
    json_t *root =
        json_pack("{s:i, s:o, s:o, s:o, s:o, s:{s:o, s:o}, s:[]}", "format", CLV_RESULTS_FORMAT, "error",
                  clv_json_string(failure), "runs", all.runs, "summary", all.summary, "failed", all.failed,
                  "sweep", "keys", keys_json(batch->points), "held", clv_held_json(batch), "differences");
    root = clv_json_set(root, "warnings", clv_json_notes(warnings));
    root = clv_json_set(root, "notes", clv_json_notes(&notes));
    root = clv_json_set(root, "scenario", clv_settings_json(batch->shared ? batch->shared : batch->settings));
    root = clv_json_set(root, "versions", clv_versions_json());
    root = clv_json_set(root, "title", clv_json_string(clv_text_string(&heading)));
    root = clv_json_set(root, "observed", json_null());
    root = clv_json_set(root, "command", clv_json_string(command));
    ok = ok && !heading.incomplete;
    clv_text_free(&heading);
    clv_notes_free(&notes);
    if (!ok || !root) {
        json_decref(root);
        (void)clv_out_of_memory(error);
        return NULL;
    }
    return root;
}
