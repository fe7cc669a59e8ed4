/* The files that a piece of work has read, so that it can be done again without them. */
#pragma once

#include "base/archive.h"
#include "base/file.h"

typedef struct clv_kept_file {
    char *path; /* as it was asked for */
    clv_text contents;
} clv_kept_file;

/* Start it as {0}. */
typedef struct clv_kept_files {
    char *folder; /* where relative paths start: the working folder at the first use */
    clv_kept_file *items;
    size_t count, capacity;
    uint64_t hash; /* of what was asked for since clv_keep_files */
} clv_kept_files;

/* Until it is called with NULL, clv_read_file on this thread answers from `files`, and adds what they lack.
 * Readers lie deep in several rooms, and this spares each of them an argument. */
void clv_keep_files(clv_kept_files *files);

/* The path as it is to be opened now. */
clv_path clv_locate(const clv_kept_files *files, const char *path);

/* The path from the root: by the folder of `files`, or by that of those that are being kept. Without either
 * it is by the working folder. */
clv_path clv_anchored_path(const clv_kept_files *files, const char *path);
clv_path clv_absolute_path(const char *path);

/* Sets the folder, unless it is set. */
bool clv_anchor_files(clv_kept_files *files, clv_error *error);

/* Keeps only their paths, for work that has been stored and reads no more. */
void clv_drop_kept_contents(clv_kept_files *files);

bool clv_archive_kept_files(clv_archive *archive, clv_kept_files *files);
void clv_kept_files_free(clv_kept_files *files);
