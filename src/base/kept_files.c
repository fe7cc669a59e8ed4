#include "base/kept_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/relative_path.h"

static _Thread_local clv_kept_files *keeping;

void clv_keep_files(clv_kept_files *files) {
    keeping = files;
    if (files) {
        files->hash = 0;
    }
}

bool clv_anchor_files(clv_kept_files *files, clv_error *error) {
    files->folder = files->folder ? files->folder : getcwd(NULL, 0);
    return files->folder ||
           clv_fail_for(CLV_CAUSE_SYSTEM, error, "the working folder cannot be found: %s", strerror(errno));
}

clv_path clv_locate(const clv_kept_files *files, const char *path) {
    clv_path here, located;
    bool has_moved = files && files->folder &&
                     !(getcwd(here.string, sizeof here.string) && strcmp(here.string, files->folder) == 0);
    (void)clv_join_path(has_moved ? files->folder : "", path, &located, &(clv_error){0});
    return located;
}

clv_path clv_anchored_path(const clv_kept_files *files, const char *path) {
    clv_path here = clv_real_path("."), absolute;
    (void)clv_join_path(files && files->folder ? files->folder : here.string, path, &absolute,
                        &(clv_error){0});
    return absolute;
}

clv_path clv_absolute_path(const char *path) {
    return clv_anchored_path(keeping, path);
}

static const clv_kept_file *find_or_read(clv_kept_files *files, const char *path, size_t limit,
                                         clv_error *error) {
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].path, path) == 0) {
            return &files->items[i];
        }
    }
    clv_kept_file file = {.path = clv_duplicate_string(path, error)};
    if (!file.path || !CLV_RESERVE(files->items, files->capacity, files->count + 1, error) ||
        !clv_read_from_disk(clv_locate(files, path).string, limit, &file.contents, error)) {
        free(file.path);
        return NULL;
    }
    files->items[files->count] = file;
    return &files->items[files->count++];
}

bool clv_read_file(const char *path, size_t limit, clv_text *contents, clv_error *error) {
    if (!keeping) {
        return clv_read_from_disk(path, limit, contents, error);
    }
    *contents = (clv_text){0};
    const clv_kept_file *file = find_or_read(keeping, path, limit, error);
    size_t length = file ? file->contents.length : 0;
    char *bytes = file ? clv_duplicate(clv_text_string(&file->contents), length + 1, 1, error) : NULL;
    if (bytes) {
        *contents = (clv_text){.bytes = bytes, .length = length, .capacity = length + 1};
        keeping->hash = clv_hash_bytes(keeping->hash, bytes, length);
    }
    return bytes != NULL;
}

void clv_drop_kept_contents(clv_kept_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        clv_text_free(&files->items[i].contents);
    }
}

bool clv_archive_kept_files(clv_archive *archive, clv_kept_files *files) {
    clv_archive_chunk(archive, "files", 1);
    clv_archive_string(archive, "folder", &files->folder);
    clv_archive_items(archive, "files", sizeof *files->items, &files->items, &files->count, &files->capacity);
    for (size_t i = 0; i < files->count; i++) {
        clv_archive_string(archive, "path", &files->items[i].path);
        clv_archive_text(archive, "contents", &files->items[i].contents);
        clv_archive_require(archive, files->items[i].path != NULL, "a file without a name");
    }
    return !archive->failed;
}

void clv_kept_files_free(clv_kept_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        clv_text_free(&files->items[i].contents);
    }
    free(files->items);
    free(files->folder);
    *files = (clv_kept_files){0};
}
