/* Where a ball presses on a mesh wall, in the wall's frame. */
#pragma once

#include "engines/dem/links.h"
#include "engines/dem/surface/share.h"

/* A ball has two links for each near triangle, one for either facet. A link's feature is the facet, plus the
 * ball's number in its clump times the number of facets. */
typedef struct sheet_ball {
    clv_vec3 centre;
    double radius;
    double stride; /* how far it goes against the wall in a step */
    uint32_t first_link, end_link;
} sheet_ball;

typedef struct sheet_touch {
    uint32_t link;
    uint32_t forerunner; /* the link whose springs it takes over; its own, unless it has crossed a seam */
    clv_vec3 normal;
    double overlap;
    double share, joint_overlap; /* see dem_add_shared_touch */
} sheet_touch;

typedef struct sheet_touches {
    sheet_touch items[SURFACE_POINTS_MAX];
    size_t count;
} sheet_touches;

/* Fails if the ball is about to pass through the wall. */
bool clv_dem_press_sheet(const dem_sheet *sheet, const dem_links *links, const sheet_ball *ball,
                         sheet_touches *touches, clv_error *error);
