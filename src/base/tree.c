#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static clv_entry_kind kind_of(const char *path) {
    struct stat facts;
    if (strcmp(clv_base_name(path), "..") == 0) {
        return CLV_ENTRY_OTHER;
    }
    if (lstat(path, &facts) != 0) {
        return errno == ENOENT ? CLV_ENTRY_ABSENT : CLV_ENTRY_OTHER;
    }
    return S_ISREG(facts.st_mode)   ? CLV_ENTRY_FILE
           : S_ISDIR(facts.st_mode) ? CLV_ENTRY_FOLDER
           : S_ISLNK(facts.st_mode) ? CLV_ENTRY_LINK
                                    : CLV_ENTRY_OTHER;
}

clv_entry clv_entry_at(const char *folder, const char *name) {
    clv_entry entry = {.kind = CLV_ENTRY_OTHER};
    if (name[0] == '/' || !clv_join_path(folder, name, &entry.path, &(clv_error){0})) {
        return entry;
    }
    char *path = entry.path.string;
    for (char *slash = path + strlen(path) - strlen(name); (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        entry.kind = kind_of(path);
        if (entry.kind != CLV_ENTRY_FOLDER && entry.kind != CLV_ENTRY_ABSENT) {
            entry.is_ancestor = true;
            return entry;
        }
        *slash = '/';
    }
    entry.kind = kind_of(path);
    return entry;
}

const char *clv_entry_noun(const clv_entry *entry) {
    static const char *const nouns[] = {[CLV_ENTRY_ABSENT] = "missing file",
                                        [CLV_ENTRY_FILE] = "file",
                                        [CLV_ENTRY_FOLDER] = "folder",
                                        [CLV_ENTRY_LINK] = "link",
                                        [CLV_ENTRY_OTHER] = "special or unreadable file"};
    return nouns[entry->kind];
}

bool clv_lies_in(const char *name, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(name, folder, length) == 0 && (name[length] == '\0' || name[length] == '/');
}

void clv_prune_above(const char *folder, const char *name) {
    for (clv_path parent = clv_parent_path(name); parent.string[0]; parent = clv_parent_path(parent.string)) {
        clv_entry entry = clv_entry_at(folder, parent.string);
        if (entry.kind != CLV_ENTRY_FOLDER || rmdir(entry.path.string) != 0) {
            return;
        }
    }
}

void clv_sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}
