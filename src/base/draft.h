/* Drafts: files and folders that are put together under a name of their own, and then renamed into place.
 *
 * A killed command leaves its drafts behind, and the next one must tell them from a user's files with nothing
 * but the name to go by. So the name is a random number followed by that number's hash. */
#pragma once

#include "base/file.h"

#define CLV_DRAFT_ENDING ".clv-part"

/* A path in `folder` that nothing has yet. */
bool clv_draft_path(const char *folder, clv_path *draft, clv_error *error);

/* Removes a draft with all that is in it, and follows no links. Any other path is left alone. */
void clv_remove_draft(const char *path);

/* Removes the drafts of a folder, and not of those below it. */
void clv_remove_drafts_in(const char *folder);

/* NFS remembers for up to a minute that a name was missing. Changing the folder makes it ask the server. */
void clv_refresh_folder(const char *path);

/* As clv_write_file, but it does not wait for the disk, so a crash may leave the file damaged. */
bool clv_write_dispensable_file(const char *path, const clv_text *contents, clv_error *error);

/* A file that is written in a draft folder goes to the disk while the next is made. Before any leaves the
 * folder, clv_sync_draft waits for them all. */
bool clv_lies_in_draft(const char *path);
bool clv_sync_draft(const char *path, clv_error *error);
