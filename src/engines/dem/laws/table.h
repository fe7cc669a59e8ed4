/* The table of contact laws. A row gives the law's number among the words of dem.law, and the name of its
 * header. contact_law.h says what that header defines. */
#pragma once

#include "engines/dem/laws/hertz.h"
#include "engines/dem/laws/linear.h"
#include "engines/dem/laws/ronkko.h"

// clang-format off
#define DEM_CONTACT_LAWS(ROW)       \
    ROW(CLV_LAW_HERTZ, hertz)       \
    ROW(CLV_LAW_LINEAR, linear)     \
    ROW(CLV_LAW_RONKKO, ronkko)
// clang-format on

#define DEM_LAW_ROW(number, name) DEM_ROW_OF_##name,
enum { DEM_CONTACT_LAWS(DEM_LAW_ROW) DEM_LAW_ROW_COUNT };
_Static_assert((int)DEM_LAW_ROW_COUNT == (int)CLV_LAW_COUNT, "each word of dem.law needs a row");
