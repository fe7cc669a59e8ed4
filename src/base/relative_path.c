#include "base/relative_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/tree.h"

static clv_path copy_of(const char *path) {
    clv_path copy;
    snprintf(copy.string, sizeof copy.string, "%s", path);
    return copy;
}

static clv_path joined(const char *folder, const char *name) {
    clv_path path;
    (void)clv_join_path(folder, name, &path, &(clv_error){0});
    return path;
}

clv_path clv_real_path(const char *path) {
    clv_path real;
    return realpath(path, real.string) ? real : copy_of(path);
}

clv_path clv_plain_path(const char *absolute) {
    clv_path parts = copy_of(absolute), plain = {"/"};
    for (char *rest = parts.string; rest;) {
        const char *part = strsep(&rest, "/");
        if (strcmp(part, "..") == 0) {
            plain = clv_parent_path(clv_real_path(plain.string).string);
        } else if (part[0] && strcmp(part, ".") != 0) {
            plain = joined(plain.string, part);
        }
    }
    return plain;
}

/* Gives the number of steps up, or -1 where they would reach the root. */
static int climb(const char *folder, const char *path, clv_path *relative) {
    *relative = (clv_path){""};
    int steps = 0;
    clv_path shared = copy_of(folder);
    for (; strlen(shared.string) > 1 && !clv_lies_in(path, shared.string); steps++) {
        shared = clv_parent_path(shared.string);
        *relative = joined(relative->string, "..");
    }
    if (strlen(shared.string) <= 1) {
        return -1;
    }
    const char *rest = path + strlen(shared.string);
    if (rest[0] || steps == 0) {
        *relative = joined(relative->string, rest[0] ? rest + 1 : ".");
    }
    return steps;
}

/* A path may have been given through a link, as /home often is, and then its real folder lies nearer. */
bool clv_relative_path(const char *folder, const char *absolute, clv_path *relative) {
    clv_path plain = clv_plain_path(absolute), by_real;
    clv_path real =
        joined(clv_real_path(clv_parent_path(plain.string).string).string, clv_base_name(plain.string));
    int steps = climb(folder, plain.string, relative), real_steps = climb(folder, real.string, &by_real);
    if (real_steps >= 0 && (steps < 0 || real_steps < steps)) {
        *relative = by_real;
    }
    return steps >= 0 || real_steps >= 0;
}
