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
