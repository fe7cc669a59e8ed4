#include "io/relocation.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/relative_path.h"
#include "base/tree.h"
#include "io/json.h"

static const char *add(clv_relocation *relocation, const char *absolute, const char *portable,
                       const char *target) {
    clv_relocated_path path = {strdup(absolute), strdup(portable), target ? strdup(target) : NULL};
    if (path.absolute && path.portable && (path.target || !target) &&
        CLV_RESERVE(relocation->paths, relocation->capacity, relocation->count + 1, &(clv_error){0})) {
        relocation->paths[relocation->count++] = path;
        return path.portable;
    }
    free(path.absolute);
    free(path.portable);
    free(path.target);
    relocation->incomplete = true;
    return "";
}

static clv_path without_final_slashes(const char *path) {
    clv_path bare;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    snprintf(bare.string, sizeof bare.string, "%.*s", (int)length, path);
    return bare;
}

void clv_relocation_begin(clv_relocation *relocation, const char *folder, const char *origin) {
    *relocation = (clv_relocation){.folder = clv_real_path(folder)};
    relocation->origin = without_final_slashes(origin ? origin : relocation->folder.string);
    add(relocation, relocation->folder.string, ".", NULL);
    if (folder[0] == '/') {
        add(relocation, without_final_slashes(folder).string, ".", NULL);
    }
}

const char *clv_relocated(const clv_relocation *relocation, const char *absolute) {
    clv_path bare = without_final_slashes(absolute);
    for (size_t i = 0; i < relocation->count; i++) {
        if (strcmp(relocation->paths[i].absolute, bare.string) == 0) {
            return relocation->paths[i].portable;
        }
    }
    return NULL;
}

/* A folder that has moved since its work began may have taken its inputs along, or have left them behind. */
static bool spell(const clv_relocation *relocation, const char *absolute, clv_path *portable) {
    clv_path taken_along;
    bool is_near = clv_relative_path(relocation->origin.string, absolute, portable);
    bool has_twin_here =
        is_near &&
        clv_join_path(relocation->folder.string, portable->string, &taken_along, &(clv_error){0}) &&
        clv_path_exists(taken_along.string) &&
        strcmp(clv_real_path(taken_along.string).string, clv_real_path(absolute).string) != 0;
    return has_twin_here || !clv_path_exists(absolute)
               ? is_near
               : clv_relative_path(relocation->folder.string, absolute, portable);
}

/* Files that lie together stay together, as a raster and its .prj must, or a table and the files it names. */
static clv_path name_link(clv_relocation *relocation, const char *target) {
    clv_notes *folders = &relocation->distant_folders;
    size_t index = 0;
    while (index < folders->count && !clv_lies_in(target, folders->items[index])) {
        index++;
    }
    clv_path parent = clv_parent_path(target), name;
    if (index == folders->count) {
        clv_notes_add(folders, "%.*s", (int)(clv_base_name(target) - target - 1), target);
    }
    size_t start = strlen(index < folders->count ? folders->items[index] : parent.string);
    snprintf(name.string, sizeof name.string, CLV_INPUTS_FOLDER "/%zu%s", index + 1, target + start);
    relocation->incomplete |= folders->incomplete;
    return name;
}

const char *clv_relocate(clv_relocation *relocation, const char *absolute, bool linked) {
    clv_path bare = without_final_slashes(absolute), portable;
    const char *known = clv_relocated(relocation, absolute);
    if (known) {
        return known;
    }
    if (spell(relocation, bare.string, &portable)) {
        return add(relocation, bare.string, portable.string, NULL);
    }
    clv_path target = clv_plain_path(bare.string);
    return linked ? add(relocation, bare.string, name_link(relocation, target.string).string, target.string)
                  : add(relocation, bare.string, clv_base_name(target.string), NULL);
}

/* The longest, and never one that is only the start of another name. */
static const clv_relocated_path *path_at(const clv_relocation *relocation, const char *text) {
    const clv_relocated_path *found = NULL;
    size_t longest = 1;
    for (size_t i = 0; i < relocation->count; i++) {
        size_t length = strlen(relocation->paths[i].absolute);
        if (length > longest && strncmp(text, relocation->paths[i].absolute, length) == 0 &&
            strchr("/:;, )'\"`\n", text[length + (text[length] == '.')])) {
            found = &relocation->paths[i];
            longest = length;
        }
    }
    return found;
}

static void append_relocated(const clv_relocation *relocation, const char *string, clv_text *text) {
    for (const char *next = string; *next;) {
        bool starts_path = *next == '/' && (next == string || strchr(" (=,'\"`\n", next[-1]));
        const clv_relocated_path *path = starts_path ? path_at(relocation, next) : NULL;
        if (!path) {
            clv_text_append(text, next++, 1);
            continue;
        }
        next += strlen(path->absolute);
        if (strcmp(path->portable, ".") == 0 && next[0] == '/' && next[1]) {
            next++;
        } else {
            clv_text_printf(text, "%s", path->portable);
        }
    }
    text->incomplete |= relocation->incomplete;
}

bool clv_relocate_string(const clv_relocation *relocation, char **string, clv_error *error) {
    if (!strchr(*string, '/')) {
        return true;
    }
    clv_text text = {0};
    append_relocated(relocation, *string, &text);
    if (!clv_text_check(&text, error)) {
        clv_text_free(&text);
        return false;
    }
    free(*string);
    *string = text.bytes;
    return true;
}

bool clv_relocate_notes(const clv_relocation *relocation, clv_notes *notes, clv_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < notes->count; i++) {
        ok = clv_relocate_string(relocation, &notes->items[i], error);
    }
    return ok;
}

typedef bool string_visitor(clv_relocation *relocation, json_t *string);

static bool visit_strings(clv_relocation *relocation, json_t *value, string_visitor *visit) {
    bool ok = !json_is_string(value) || visit(relocation, value);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        ok = ok && visit_strings(relocation, member, visit);
    }
    for (size_t i = 0; ok && i < json_array_size(value); i++) {
        ok = visit_strings(relocation, json_array_get(value, i), visit);
    }
    return ok;
}

static bool respell(clv_relocation *relocation, json_t *string) {
    if (!strchr(json_string_value(string), '/')) {
        return true;
    }
    clv_text text = {0};
    append_relocated(relocation, json_string_value(string), &text);
    json_t *spelt = text.incomplete ? NULL : clv_json_string(text.bytes);
    bool ok = spelt && json_string_set(string, json_string_value(spelt)) == 0;
    json_decref(spelt);
    clv_text_free(&text);
    return ok;
}

static bool make_known(clv_relocation *relocation, json_t *string) {
    const char *text = json_string_value(string);
    if (text[0] == '/') {
        clv_relocate(relocation, text, true);
    }
    return true;
}

bool clv_relocate_json(const clv_relocation *relocation, json_t *value, clv_error *error) {
    return (value && visit_strings((clv_relocation *)relocation, value, respell)) || clv_out_of_memory(error);
}

bool clv_relocate_scenario(clv_relocation *relocation, json_t *scenario, clv_error *error) {
    visit_strings(relocation, scenario, make_known);
    return clv_relocate_json(relocation, scenario, error);
}

bool clv_relocate_results(clv_relocation *relocation, json_t *results, clv_error *error) {
    visit_strings(relocation, json_object_get(json_object_get(results, "observed"), "file"), make_known);
    visit_strings(relocation, json_object_get(results, "scenario"), make_known);
    return clv_relocate_json(relocation, results, error);
}

/* Such a link would be made through the other, in the user's folder. */
static bool lies_under_another(const clv_relocation *relocation, const clv_relocated_path *path) {
    for (const clv_relocated_path *other = relocation->paths; other < relocation->paths + relocation->count;
         other++) {
        if (other->target && clv_lies_in(path->portable, other->portable) &&
            (other < path || strcmp(path->portable, other->portable) != 0)) {
            return true;
        }
    }
    return false;
}

bool clv_link_distant_inputs(const clv_relocation *relocation, const char *staging, clv_error *error) {
    for (const clv_relocated_path *path = relocation->paths; path < relocation->paths + relocation->count;
         path++) {
        if (!path->target || !clv_path_exists(path->target) || lies_under_another(relocation, path)) {
            continue;
        }
        clv_path link;
        if (!clv_join_path(staging, path->portable, &link, error) ||
            !clv_make_folder(clv_parent_path(link.string).string, error)) {
            return false;
        }
        /* Some disks have no links. The results matter more, and a run from them names the path that it
         * lacks. */
        if (symlink(path->target, link.string) != 0 && errno != EPERM && errno != EOPNOTSUPP) {
            return clv_fail(error, "%s cannot be written: %s", link.string, strerror(errno));
        }
    }
    return true;
}

void clv_relocation_free(clv_relocation *relocation) {
    for (size_t i = 0; i < relocation->count; i++) {
        free(relocation->paths[i].absolute);
        free(relocation->paths[i].portable);
        free(relocation->paths[i].target);
    }
    free(relocation->paths);
    clv_notes_free(&relocation->distant_folders);
    *relocation = (clv_relocation){0};
}
