/* The .prj file beside a raster, which names its coordinate system. */
#pragma once

#include "base/error.h"

/* Its text, to be freed, or NULL where there is none. */
char *clv_read_projection(const char *raster);

bool clv_save_projection(const char *projection, const char *raster, clv_error *error);

/* Refuses well-known text whose coordinates or heights are in degrees or feet. */
bool clv_check_metres(const char *projection, clv_error *error);
