#include "study/request/publish.h"

#include <stdio.h>
#include <string.h>

static bool check_names(const clv_output *output, const char *const *names, bool may_replace,
                        clv_error *error) {
    return clv_output_check_room(output, names, error) &&
           (may_replace ||
            clv_output_check_unused(output, names, CLV_PART_RESULTS | CLV_PART_REPORT | CLV_PART_RUN, error));
}

/* The scenario that is being run says what the resolved one would, unless keys were set beside it. */
static bool check_scenario(const clv_study_request *request, clv_error *error) {
    const char *file = request->settings->file;
    clv_entry entry = clv_entry_at(request->output.folder.string, CLV_SCENARIO_FILE);
    bool is_being_run = file && strcmp(clv_base_name(file), CLV_SCENARIO_FILE) == 0 &&
                        clv_output_spares(&request->output, entry.path.string);
    return request->is_resumed || (is_being_run && !request->has_keys_set) ||
           clv_output_check_file(&request->output, CLV_SCENARIO_FILE, error);
}

static bool check_link_folders(const clv_study_request *request, clv_error *error) {
    const clv_relocation *relocation = &request->relocation;
    bool ok = true;
    for (size_t i = 0; ok && i < relocation->count; i++) {
        clv_path folder = {""};
        ok = !relocation->paths[i].target ||
             (clv_join_path(clv_parent_path(relocation->paths[i].portable).string, "", &folder, error) &&
              clv_output_check_room(&request->output, (const char *const[]){folder.string, NULL}, error));
    }
    return ok;
}

bool clv_check_publishable(const clv_study_request *request, const char *const *further, bool may_replace,
                           clv_error *error) {
    const char *const names[] = {CLV_RESULTS_FILE,
                                 "results.csv",
                                 CLV_REPORT_FILE,
                                 CLV_FIGURES_FOLDER "/",
                                 CLV_RUNS_FOLDER "/",
                                 request->kind != CLV_COMPARE ? "summary.csv" : NULL,
                                 request->kind == CLV_CALIBRATE ? CLV_CALIBRATED_FILE : NULL,
                                 NULL};
    return check_names(&request->output, names, may_replace, error) &&
           (!further || check_names(&request->output, further, may_replace, error)) &&
           check_scenario(request, error) && check_link_folders(request, error);
}

typedef struct survivors {
    const clv_notes *runs;
    bool calibrated_file; /* and its links: it took many runs, so only another calibration replaces it */
} survivors;

static bool survives(const void *context, const char *name) {
    const survivors *kept = context;
    if (!kept->runs || !clv_starts_with(name, CLV_RUNS_FOLDER "/")) {
        return kept->calibrated_file &&
               (strcmp(name, CLV_CALIBRATED_FILE) == 0 || clv_lies_in(name, CLV_INPUTS_FOLDER));
    }
    clv_path run;
    name += strlen(CLV_RUNS_FOLDER "/");
    snprintf(run.string, sizeof run.string, "%.*s", (int)strcspn(name, "/"), name);
    return clv_sorted_notes_hold(kept->runs, run.string);
}

bool clv_publish(clv_study_request *request, const clv_notes *kept_runs, const char *files, clv_text *table,
                 clv_error *error) {
    clv_output *output = &request->output;
    /* Its figures take the place of those of `measure`, whose observed.json would then be of another heap. */
    bool has_observed = clv_entry_at(output->staging.string, "observed.svg").kind == CLV_ENTRY_FILE;
    bool keeps_calibrated = request->kind != CLV_CALIBRATE &&
                            clv_entry_at(output->folder.string, CLV_CALIBRATED_FILE).kind == CLV_ENTRY_FILE;
    const clv_delivery delivery = {.part = CLV_PART_RESULTS,
                                   .also_replaces = CLV_PART_REPORT | (has_observed ? CLV_PART_MEASURE : 0),
                                   .index = CLV_RESULTS_FILE,
                                   .keeps = survives,
                                   .context = &(survivors){kept_runs, keeps_calibrated}};
    if (!clv_link_distant_inputs(&request->relocation, output->staging.string, error) ||
        !clv_install_output(output, &delivery, request->options, error) ||
        !clv_output_remove_runs(output, &delivery, error)) {
        request->was_obstructed = true;
        return false;
    }
    request->has_published = true;
    bool reported = clv_report_after_runs(output, request->options);
    clv_text_printf(table, "\nWritten to %s: %s%s\n", output->folder.string,
                    reported ? CLV_REPORT_FILE ", " : "", files);
    return true;
}
