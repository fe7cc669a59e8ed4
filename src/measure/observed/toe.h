/* Tells a long, concave toe from the table, before it can be taken for a tilt or a bow. */
#pragma once

#include "measure/observed/site.h"
#include "measure/observed/transects.h"

typedef struct clv_toe_setting {
    bool is_round;
    double bearing;  /* of the line along which a planar heap runs out, from the x axis */
    bool level_held; /* the table is taken as level with the file's own axes */
} clv_toe_setting;

/* Refuses a record that ends on the toe, where the flank's angle depends on the table that it does not show.
 * Where a wedge's long toe does end on bare table, it moves the site onto that, and sets `levelled`. */
bool clv_check_toe(clv_site *site, const clv_relief *relief, clv_toe_setting setting, bool *levelled,
                   clv_error *error);
