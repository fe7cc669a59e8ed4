/* The surface that a heap really stands on, where that is not the table's plane: a board, a tray, a pedestal,
 * or a table that is not flat. */
#pragma once

#include "measure/observed/site.h"
#include "measure/observed/transects.h"

typedef struct clv_base {
    bool differs;      /* from the table's plane. The site has then been moved onto it */
    double unevenness; /* the standard deviation of the bare surface about it */
} clv_base;

/* Takes the base's heights off the site's points, and warns where the base is a board or a pedestal. */
bool clv_stand_on_base(clv_site *site, const clv_relief *relief, clv_base *base, clv_error *error);
