#include "api/commission_inputs.h"

#include <string.h>

#include "api/command_line.h"
#include "io/observation_json.h"

/* A folder that has moved may have taken the file along, so it is spared under both spellings. */
static bool enrol(clv_commission *commission, const char *path, bool linked, clv_error *error) {
    if (!path) {
        return true;
    }
    clv_output *output = &commission->output;
    clv_path absolute = clv_anchored_path(&commission->inputs.files, path), moved;
    const char *portable = clv_relocate(&commission->relocation, absolute.string, linked);
    return clv_output_spare(output, absolute.string, error) &&
           (clv_path_exists(absolute.string) ||
            (clv_join_path(output->folder.string, portable, &moved, error) &&
             clv_output_spare(output, moved.string, error)));
}

static bool enrol_scans(clv_commission *commission, const clv_kept_scans *scans, clv_error *error) {
    bool ok = enrol(commission, scans->path, true, error);
    for (size_t i = 0; ok && i < scans->set.count; i++) {
        clv_path file = clv_anchored_path(&commission->inputs.files, scans->set.scans[i].file);
        ok = clv_output_spare(&commission->output, file.string, error);
    }
    return ok;
}

/* A case whose file cannot be read is named in the results too. */
static void relocate_values(clv_commission *commission) {
    const clv_points *points = &commission->points;
    for (size_t i = 0; i < points->count * points->keys.count; i++) {
        if (points->values[i][0] == '/') {
            clv_relocate(&commission->relocation, points->values[i], true);
        }
    }
}

/* Version 1.0.0 stored a sweep's --vary in its command alone. */
static bool respell_command(clv_commission *commission, clv_error *error) {
    clv_text *command = &commission->command;
    if (commission->options->variations.count == 0 && strstr(clv_text_string(command), " --vary ")) {
        return true;
    }
    clv_text_free(command);
    clv_write_command(commission, command);
    return clv_text_check(command, error);
}

bool clv_register_inputs(clv_commission *commission, clv_error *error) {
    const clv_inputs *inputs = &commission->inputs;
    const clv_value *values = commission->options->values;
    const char *observed = values[CLV_OPTION_OBSERVED].text, *table = values[CLV_OPTION_CASES].text;
    commission->output.input_count = 0;
    if (table) {
        clv_relocate_table(&commission->relocation, clv_anchored_path(&inputs->files, table).string);
    }
    bool ok = enrol(commission, table, true, error) && enrol(commission, observed, true, error) &&
              (!observed || !clv_has_extension(observed, ".asc") ||
               enrol(commission, clv_surface_json_path(observed).string, true, error));
    for (size_t i = 0; ok && i < inputs->scans_count; i++) {
        ok = enrol_scans(commission, &inputs->scans[i], error);
    }
    for (size_t i = 0; ok && i < inputs->files.count; i++) {
        ok = enrol(commission, inputs->files.items[i].path, true, error);
    }
    ok = ok && enrol(commission, commission->settings->file, false, error);
    relocate_values(commission);
    return ok && respell_command(commission, error);
}

bool clv_follow_moved_inputs(clv_commission *commission, clv_error *error) {
    const char *observed = commission->options->values[CLV_OPTION_OBSERVED].text;
    if (!observed || clv_path_exists(observed)) {
        return true;
    }
    clv_relocation *relocation = &commission->relocation;
    clv_path moved;
    return clv_join_path(relocation->folder.string, clv_relocate(relocation, observed, true), &moved,
                         error) &&
           (!clv_path_exists(moved.string) ||
            clv_options_put(commission->options, "observed", moved.string, error));
}
