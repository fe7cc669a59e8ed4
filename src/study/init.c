/* `colluvia init` writes a scenario to start from, once it is known to be sound. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/tree.h"
#include "scenario/build.h"
#include "scenario/reader.h"
#include "scenario/starter.h"
#include "study/commands.h"
#include "study/options.h"
#include "study/results.h"

#define SEAL "\n# `colluvia init --overwrite` replaces this file only until it is edited: "

static bool build_once(const clv_settings *settings, const clv_options *options, clv_error *error) {
    const clv_progress progress = clv_options_progress(options);
    clv_model *model = clv_model_build(settings, clv_options_threads(options), &progress, error);
    if (model) {
        clv_options_warn(options, &model->warnings, NULL);
    }
    clv_model_destroy(model);
    return model != NULL;
}

static bool announce(const char *path, clv_results **results, clv_error *error) {
    *results = clv_results_create(NULL, error);
    if (!*results) {
        return false;
    }
    clv_text *texts = (*results)->texts;
    clv_text_printf(&texts[CLV_FORMAT_TEXT], "Written: %s\nEdit it, and then: colluvia compare %s\n", path,
                    path);
    return clv_json_write(json_pack("{s:o}", "file", clv_json_string(path)), &texts[CLV_FORMAT_JSON], error);
}

/* A scenario lies in no output folder, so its last line is the record that it is Colluvia's. */
static void append_seal(clv_text *yaml) {
    uint32_t hash = (uint32_t)clv_hash_bytes(0, clv_text_string(yaml), yaml->length);
    clv_text_printf(yaml, SEAL "%08" PRIx32 "\n", hash);
}

static bool is_unedited(const char *path) {
    clv_text found = {0}, expected = {0};
    clv_entry entry = clv_entry_at(clv_parent_path(path).string, clv_base_name(path));
    bool is_read =
        entry.kind == CLV_ENTRY_FILE && clv_read_from_disk(path, CLV_YAML_BYTES_MAX, &found, &(clv_error){0});
    const char *seal = is_read ? strstr(found.bytes, SEAL) : NULL;
    if (seal) {
        clv_text_append(&expected, found.bytes, (size_t)(seal - found.bytes));
        append_seal(&expected);
    }
    bool is_same = seal && strcmp(clv_text_string(&expected), found.bytes) == 0;
    clv_text_free(&found);
    clv_text_free(&expected);
    return is_same;
}

static bool check_replaceable(const char *path, const clv_options *options, clv_error *error) {
    if (clv_entry_at(clv_parent_path(path).string, clv_base_name(path)).kind == CLV_ENTRY_ABSENT) {
        return true;
    }
    if (!is_unedited(path)) {
        return clv_refuse(
            error, "%s exists, and may hold your own edits; choose another name, or move it away", path);
    }
    return clv_options_flag(options, CLV_OPTION_OVERWRITE) ||
           clv_refuse(error, "%s exists; choose another name, or add --overwrite", path);
}

bool clv_write_new_scenario(const clv_settings *settings, const char *path, const clv_options *options,
                            clv_results **results, clv_error *error) {
    if (clv_is_folder(path) || !clv_base_name(path)[0]) {
        return clv_refuse(error, "'%s' names no file to write; for a folder of scans, use --grains", path);
    }
    clv_text yaml = {0};
    bool ok = check_replaceable(path, options, error) &&
              clv_write_starter(settings, clv_parent_path(path).string, &yaml, error);
    append_seal(&yaml);
    ok = ok && build_once(settings, options, error) && clv_write_file(path, &yaml, error) &&
         announce(path, results, error);
    clv_text_free(&yaml);
    return ok;
}
