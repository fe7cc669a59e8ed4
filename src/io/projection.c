#include "io/projection.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"

enum { BYTES_MAX = 1 << 16 };

static clv_path path_beside(const char *raster) {
    clv_path path;
    snprintf(path.string, sizeof path.string, "%.*s.prj", (int)clv_stem_length(raster), raster);
    return path;
}

char *clv_read_projection(const char *raster) {
    clv_text text = {0};
    if (!clv_read_file(path_beside(raster).string, BYTES_MAX, &text, &(clv_error){0})) {
        clv_text_free(&text);
    }
    return text.bytes;
}

bool clv_save_projection(const char *projection, const char *raster, clv_error *error) {
    clv_text text = {0};
    clv_text_printf(&text, "%s", projection);
    bool ok = clv_write_file(path_beside(raster).string, &text, error);
    clv_text_free(&text);
    return ok;
}

/* Feet have many names, but their size follows the name, as in UNIT["Foot_US",0.3048006096]. */
static bool has_unit_of_feet(const char *projection) {
    for (const char *unit = projection; (unit = strstr(unit, "UNIT[")); unit++) {
        const char *size = unit + strcspn(unit, ",");
        if (clv_starts_with(size + strspn(size, ", "), "0.304")) {
            return true;
        }
    }
    return false;
}

/* A projected system names itself first, and then the geographic one that it rests on. */
static bool is_geographic(const char *projection) {
    return (strstr(projection, "GEOGCS[") || strstr(projection, "GEOGCRS[")) && !strstr(projection, "PROJC");
}

bool clv_check_metres(const char *projection, clv_error *error) {
    if (is_geographic(projection)) {
        return clv_refuse(error, "its .prj file says that its cells are in degrees: reproject it to metres");
    }
    return !has_unit_of_feet(projection) ||
           clv_refuse(error,
                      "its .prj file says that it is in feet: reproject it, and its heights, to metres");
}
