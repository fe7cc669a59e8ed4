#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

enum { OPEN_FOLDERS_MAX = 16 };

typedef struct draft_name {
    char string[64];
} draft_name;

static draft_name name_of(uint64_t number) {
    draft_name name;
    snprintf(name.string, sizeof name.string, "%016" PRIx64 "-%08" PRIx32 CLV_DRAFT_ENDING, number,
             (uint32_t)clv_hash_word(0, number));
    return name;
}

bool clv_draft_path(const char *folder, clv_path *draft, clv_error *error) {
    uint64_t number = 0;
    return getentropy(&number, sizeof number) == 0
               ? clv_join_path(folder, name_of(number).string, draft, error)
               : clv_fail(error, "the system gives no random numbers: %s", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

/* The length of the draft's name at the start of a string, or 0. */
static size_t draft_at(const char *string) {
    const draft_name name = name_of(strtoull(string, NULL, 16));
    return clv_starts_with(string, name.string) ? strlen(name.string) : 0;
}

bool clv_lies_in_draft(const char *path) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const size_t length = draft_at(slash + 1);
        if (length > 0 && slash[1 + length] == '/') {
            return true;
        }
    }
    return false;
}

static int sync_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)place;
    if (kind != FTW_F) {
        return 0;
    }
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const int failure = file >= 0 && fsync(file) == 0 ? 0 : errno;
    if (file >= 0) {
        close(file);
    }
    return failure;
}

bool clv_sync_draft(const char *path, clv_error *error) {
    const int failure = nftw(path, sync_entry, OPEN_FOLDERS_MAX, FTW_PHYS);
    return failure == 0 ||
           clv_fail_for(CLV_CAUSE_SYSTEM, error, "the folder %s cannot be written: %s",
                        clv_parent_path(path).string, strerror(failure > 0 ? failure : errno));
}

void clv_remove_draft(const char *path) {
    const char *name = clv_base_name(path);
    if (name[0] && draft_at(name) == strlen(name)) {
        (void)nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
    }
}

void clv_remove_drafts_in(const char *folder) {
    clv_notes names = {0};
    clv_error ignored;
    (void)clv_list_folder(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        clv_path path;
        if (clv_join_path(folder, names.items[i], &path, &ignored)) {
            clv_remove_draft(path.string);
        }
    }
    clv_notes_free(&names);
}

void clv_refresh_folder(const char *path) {
    clv_path draft;
    if (clv_draft_path(path, &draft, &(clv_error){0}) && mkdir(draft.string, 0700) == 0) {
        rmdir(draft.string);
    }
}
