/* Spelling one path from another. */
#pragma once

#include "base/file.h"

/* From the root, with its links resolved. A path that is not there stays as it is. */
clv_path clv_real_path(const char *path);

/* An absolute path without ".", ".." or doubled slashes. Links are resolved only where ".." leaves them,
 * since a link's own name and neighbours are those that the user meant. */
clv_path clv_plain_path(const char *absolute);

/* From `folder`, which is a real path. False where the two share only the root. */
bool clv_relative_path(const char *folder, const char *absolute, clv_path *relative);
