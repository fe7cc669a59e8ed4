#include "api/commission.h"

#include <stdio.h>
#include <string.h>

#include "api/choices.h"
#include "api/commission_inputs.h"
#include "api/publish.h"
#include "api/scenario.h"
#include "base/draft.h"
#include "base/memory.h"
#include "base/tree.h"
#include "model/settings.h"

/* Every run depends on it, so there are two. */
static const char *const copies[] = {"study.clv", "study.spare.clv"};

static clv_path path_of_copy(const clv_store *store, size_t copy) {
    clv_path path = {""};
    (void)clv_join_path(store->folder.string, copies[copy], &path, &(clv_error){0});
    return path;
}

static bool archive_commission(clv_archive *archive, clv_commission *commission) {
    clv_archive_chunk(archive, "study", 1);
    clv_archive_rows(archive, "study",
                     &(clv_layout)CLV_LAYOUT(clv_commission, CLV_MEMBER(clv_commission, kind)), commission,
                     1);
    clv_archive_require(archive, commission->kind >= CLV_COMPARE && commission->kind <= CLV_CALIBRATE,
                        "an unknown kind of study");
    clv_archive_text(archive, "command", &commission->command);
    clv_archive_notes(archive, "cases", &commission->cases);
    clv_archive_options(archive, commission->options);
    clv_archive_settings(archive, commission->settings);
    clv_archive_points(archive, &commission->points);
    if (!archive->loading || clv_archive_has(archive, "invocation")) {
        clv_archive_chunk(archive, "invocation", 1);
        clv_archive_string(archive, "origin", &commission->origin);
        clv_archive_notes(archive, "variations", &commission->options->variations);
    }
    return clv_archive_inputs(archive, &commission->inputs);
}

static bool check_copies(const clv_store *store, clv_error *error) {
    return clv_store_check_file(store, copies[0], error) && clv_store_check_file(store, copies[1], error);
}

static bool save(clv_commission *commission, clv_error *error) {
    clv_archive archive = {0};
    archive_commission(&archive, commission);
    bool ok = clv_archive_seal(&archive, error) && check_copies(&commission->store, error) &&
              clv_make_folder(commission->store.folder.string, error);
    for (size_t i = 0; ok && i < CLV_COUNT_OF(copies); i++) {
        ok = clv_write_file(path_of_copy(&commission->store, i).string, &archive.bytes, error);
    }
    clv_sync_folder(commission->store.folder.string);
    clv_archive_free(&archive);
    commission->inputs_saved = clv_inputs_count(&commission->inputs);
    return ok;
}

static bool has_value_set(const clv_node *node) {
    bool found = node->text && node->line == 0;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = has_value_set(&node->children[i]);
    }
    return found;
}

static bool has_keys_set(const clv_settings *settings) {
    for (size_t part = 0; part <= settings->mixture_count; part++) {
        for (clv_key key = 0; key < CLV_KEY_TOTAL; key++) {
            if (settings->values[part][key].given && settings->values[part][key].line == 0) {
                return true;
            }
        }
    }
    return has_value_set(&settings->program);
}

bool clv_commission_make(clv_job_kind kind, const clv_scenario *scenario, const clv_options *options,
                         clv_commission *commission, clv_error *error) {
    *commission = (clv_commission){.kind = kind, .output = {.lock = -1}};
    commission->settings = clv_settings_copy(scenario->settings, error);
    commission->options = commission->settings ? clv_options_copy(options, error) : NULL;
    if (!commission->options) {
        return false;
    }
    commission->has_keys_set = has_keys_set(scenario->settings);
    const char *observed = options->values[CLV_OPTION_OBSERVED].text;
    return clv_anchor_files(&commission->inputs.files, error) &&
           clv_choose_shape(options, kind == CLV_COMPARE, commission->settings, error) &&
           (!observed || !clv_path_exists(observed) ||
            clv_options_put(commission->options, "observed", clv_absolute_path(observed).string, error));
}

static bool is_stored(const clv_store *store) {
    return clv_path_exists(path_of_copy(store, 0).string) || clv_path_exists(path_of_copy(store, 1).string);
}

/* `damage` is filled where the first copy is not sound. */
static bool open_sound_copy(const clv_store *store, clv_archive *archive, clv_error *damage,
                            clv_error *error) {
    clv_path first = path_of_copy(store, 0);
    if (clv_archive_read(first.string, archive, damage)) {
        return true;
    }
    clv_error_prefix(damage, "%s: ", first.string);
    return clv_archive_read(path_of_copy(store, 1).string, archive, &(clv_error){0}) ||
           clv_refuse(error, "%s, and its spare copy is no better. Give the first command again",
                      damage->message);
}

bool clv_commission_load(const char *folder, const clv_options *options, clv_commission *commission,
                         clv_error *error) {
    *commission = (clv_commission){.output = {.lock = -1}};
    commission->settings = clv_settings_create(error);
    commission->options = commission->settings ? clv_options_blank(options, error) : NULL;
    clv_archive archive = {0};
    clv_error damage = {0};
    bool ok = commission->options && clv_store_locate(folder, &commission->store, error) &&
              open_sound_copy(&commission->store, &archive, &damage, error);
    if (ok && damage.status != CLV_OK) {
        clv_notes_add(&commission->warnings, "%s; its spare copy serves", damage.message);
    }
    if (ok && !archive_commission(&archive, commission)) {
        ok = clv_archive_check(&archive, error) ||
             clv_fail_at(error, "%s: ", path_of_copy(&commission->store, 0).string);
    }
    clv_archive_free(&archive);
    const clv_value *threads = &options->values[CLV_OPTION_THREADS];
    return ok && (!threads->given || clv_options_put(commission->options, "threads", threads->text, error));
}

static bool refuse_earlier(const clv_commission *commission, const char *what, clv_error *error) {
    const char *folder = commission->output.folder.string;
    return clv_refuse(
        error,
        "%s already holds %s; `colluvia resume %s` goes on with that. Choose another folder with "
        "--out, or add --overwrite",
        folder, what, folder);
}

static bool check_store(const clv_output *output, clv_store *store, clv_error *error) {
    if (!clv_output_check_room(output, (const char *const[]){CLV_STORE_FOLDER "/", NULL}, error) ||
        !clv_store_locate(output->folder.string, store, error)) {
        return false;
    }
    clv_refresh_folder(store->folder.string);
    return check_copies(store, error);
}

static bool take_origin(clv_commission *commission, clv_error *error) {
    clv_relocation *relocation = &commission->relocation;
    clv_relocation_begin(relocation, commission->output.folder.string, commission->origin);
    commission->origin =
        commission->origin ? commission->origin : clv_duplicate_string(relocation->origin.string, error);
    return commission->origin != NULL;
}

bool clv_commission_open(clv_commission *commission, clv_error *error) {
    bool overwrite = clv_options_flag(commission->options, CLV_OPTION_OVERWRITE);
    commission->replaces = true;
    if (!clv_output_open(commission->options->values[CLV_OPTION_OUT].text, &commission->output, error) ||
        !check_store(&commission->output, &commission->store, error) || !take_origin(commission, error) ||
        !clv_register_inputs(commission, error)) {
        return false;
    }
    bool holds_work = is_stored(&commission->store);
    if (!clv_check_publishable(commission, NULL, overwrite || holds_work, error)) {
        return false;
    }
    if (holds_work) {
        return overwrite || commission->kind != CLV_COMPARE ||
               refuse_earlier(commission, "the checkpoints of other work", error);
    }
    commission->replaces = false;
    clv_store_clear(&commission->store);
    return save(commission, error);
}

bool clv_commission_reopen(const char *folder, const clv_options *options, clv_commission *commission,
                           bool *found, clv_error *error) {
    clv_output output;
    clv_store store;
    bool ok = clv_output_open(folder, &output, error) && check_store(&output, &store, error);
    *found = ok && is_stored(&store);
    if (!*found || !clv_commission_load(folder, options, commission, error)) {
        clv_output_close(&output);
        return ok && !*found;
    }
    commission->output = output;
    commission->is_resumed = true;
    return take_origin(commission, error) && clv_follow_moved_inputs(commission, error);
}

static size_t count_left_out(const clv_notes *earlier, const clv_notes *sorted) {
    size_t count = 0;
    for (size_t i = 0; i < earlier->count; i++) {
        count += !clv_sorted_notes_hold(sorted, earlier->items[i]);
    }
    return count;
}

/* Runs are named by all that decides them, so those of a damaged study can still serve. A sound one that
 * cannot be loaded is a later version's. */
static bool check_unread_is_damaged(const clv_commission *commission, const clv_error *unread,
                                    clv_error *error) {
    clv_archive archive;
    bool is_sound = open_sound_copy(&commission->store, &archive, &(clv_error){0}, &(clv_error){0});
    clv_archive_free(&archive);
    return !is_sound ||
           clv_refuse(error, "%s. Choose another folder with --out, or add --overwrite", unread->message);
}

static bool check_includes_earlier(const clv_commission *commission, clv_error *error) {
    clv_commission earlier;
    clv_error unread;
    bool ok = false;
    if (clv_commission_load(commission->output.folder.string, commission->options, &earlier, &unread)) {
        size_t left_out = count_left_out(&earlier.cases, &commission->cases);
        char what[160];
        snprintf(what, sizeof what,
                 "a sweep with %zu runs that this one lacks (its scenario, files or values differ)",
                 left_out);
        ok = (earlier.kind == commission->kind && left_out == 0) ||
             refuse_earlier(commission,
                            earlier.kind == CLV_SWEEP && commission->kind == CLV_SWEEP ? what : "other work",
                            error);
    } else {
        ok = check_unread_is_damaged(commission, &unread, error);
    }
    clv_commission_free(&earlier);
    return ok;
}

static bool take_cases(clv_commission *commission, const clv_notes *cases, clv_error *error) {
    clv_notes *own = &commission->cases;
    clv_notes_free(own);
    for (size_t i = 0; cases && i < cases->count; i++) {
        clv_notes_add(own, "%s", cases->items[i]);
    }
    clv_notes_sort(own);
    return !(own->incomplete || (cases && cases->incomplete)) || clv_out_of_memory(error);
}

/* Overwriting does every run again, and its workers would find an obstacle only once the store is cleared. */
static bool check_run_folders(const clv_commission *commission, clv_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < commission->cases.count; i++) {
        ok = clv_output_check_run(&commission->output, commission->cases.items[i], error);
    }
    return ok;
}

bool clv_commission_settle(clv_commission *commission, const clv_notes *cases, clv_error *error) {
    if (commission->is_settled) {
        return commission->inputs_saved == clv_inputs_count(&commission->inputs) ||
               (clv_register_inputs(commission, error) && save(commission, error));
    }
    bool overwrite = clv_options_flag(commission->options, CLV_OPTION_OVERWRITE);
    if (!take_cases(commission, cases, error) || !clv_register_inputs(commission, error) ||
        !clv_check_publishable(commission, NULL, true, error) ||
        (overwrite && !check_run_folders(commission, error)) ||
        (commission->replaces && !overwrite && !check_includes_earlier(commission, error))) {
        return false;
    }
    if (commission->replaces && overwrite) {
        clv_commission_retire(commission);
    }
    clv_remove_drafts_in(commission->store.folder.string);
    commission->replaces = false;
    commission->is_settled = true;
    return save(commission, error);
}

void clv_commission_break_off(clv_commission *commission, clv_error *error) {
    const char *folder = commission->output.folder.string;
    if (commission->output.lock < 0 || commission->replaces) {
        return;
    }
    if (error->status != CLV_INTERRUPTED && !commission->is_resumed && !commission->has_published &&
        !clv_store_has_runs(&commission->store)) {
        clv_commission_retire(commission);
    } else if (error->status == CLV_INTERRUPTED || commission->was_obstructed ||
               error->cause == CLV_CAUSE_SYSTEM) {
        clv_error_append(error, "; `colluvia resume %s` goes on from what is saved", folder);
    }
}

/* The study goes first, so that no kill leaves it beside only some of its runs. */
void clv_commission_retire(const clv_commission *commission) {
    for (size_t i = CLV_COUNT_OF(copies); i-- > 0;) {
        clv_store_remove_file(&commission->store, copies[i]);
    }
    clv_store_clear(&commission->store);
}

void clv_commission_free(clv_commission *commission) {
    clv_output_close(&commission->output);
    clv_relocation_free(&commission->relocation);
    free(commission->origin);
    clv_settings_destroy(commission->settings);
    clv_options_destroy(commission->options);
    clv_points_free(&commission->points);
    clv_inputs_free(&commission->inputs);
    clv_notes_free(&commission->cases);
    clv_notes_free(&commission->warnings);
    clv_text_free(&commission->command);
}
