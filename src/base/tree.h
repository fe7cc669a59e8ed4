/* What stands below a folder, seen without following any link. */
#pragma once

#include "base/file.h"

typedef enum clv_entry_kind {
    CLV_ENTRY_ABSENT,
    CLV_ENTRY_FILE,
    CLV_ENTRY_FOLDER,
    CLV_ENTRY_LINK,
    CLV_ENTRY_OTHER, /* a pipe, a device, or what cannot be looked at */
} clv_entry_kind;

typedef struct clv_entry {
    clv_entry_kind kind;
    bool is_ancestor; /* the path stops short of the name, at something that is not a folder */
    clv_path path;
} clv_entry;

/* `name` may have several parts. One that would lead out of the folder is CLV_ENTRY_OTHER. */
clv_entry clv_entry_at(const char *folder, const char *name);

/* "file", "link", ... */
const char *clv_entry_noun(const clv_entry *entry);

/* Whether `name` is `folder` or lies in it, by their spelling alone. */
bool clv_lies_in(const char *name, const char *folder);

/* Removes each folder above `name`, and below `folder`, that is empty. */
void clv_prune_above(const char *folder, const char *name);

/* Makes the folder's renames outlast a loss of power, where the file system can. */
void clv_sync_folder(const char *path);
