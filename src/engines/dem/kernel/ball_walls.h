/* Balls on the walls that are taken one link at a time: tubes, planes that turn, and meshes. A wall counts as
 * flat where it is touched. */
#pragma once

#include "engines/dem/kernel/ball_lists.h"
#include "engines/dem/sheet_ball.h"

/* Rows of four for each site: a vector and the ball's radius. */
typedef struct site_tables {
    const real *shifts;
    const real *arms; /* from the centre of mass to the ball's centre; NULL for spheres */
    const site_pack *packs;
} site_tables;

typedef struct placed_ball {
    clv_vec3 centre;
    clv_vec3 arm; /* from the centre of mass */
    double radius;
} placed_ball;

static inline clv_vec3 row_vector(const real *row) {
    return (clv_vec3){row[0], row[1], row[2]};
}

static inline uint32_t site_of(const ball_lists *lists, size_t link) {
    return lists->packs[link / LANES].site_a[link % LANES];
}

LANE_INLINE placed_ball place_ball(const ball_lists *lists, const wall_span *span, const site_tables *tables,
                                   size_t link) {
    size_t row = 4 * (size_t)site_of(lists, link);
    clv_vec3 listed = lists->centres[span->first_centre + link - span->first];
    return (placed_ball){clv_add(listed, row_vector(tables->shifts + row)),
                         tables->arms ? row_vector(tables->arms + row) : (clv_vec3){0},
                         tables->shifts[row + 3]};
}

LANE_INLINE dem_touch touch_on_wall(const dem_wall *wall, const placed_ball *ball, size_t link,
                                    clv_vec3 normal, double overlap) {
    double depth = overlap / 2 - ball->radius;
    return (dem_touch){
        .link = (uint32_t)link,
        .normal = normal,
        .arm_a = clv_add_scaled(ball->arm, normal, depth),
        .arm_b = clv_add_scaled(dem_from_wall(wall, ball->centre), normal, depth),
        .overlap = overlap,
        .radius = ball->radius,
    };
}

static inline const real *rates_of(const dem_pass *pass, size_t link) {
    return (const real *)pass->dem->velocities[0] + VELOCITY_WIDTH * (size_t)pass->block->links.items[link].a;
}

static double stride_against_wall(const dem_pass *pass, const placed_ball *ball, const real *rates) {
    const dem_wall *wall = pass->wall;
    clv_vec3 own = clv_add(row_vector(rates), clv_cross(row_vector(rates + 4), ball->arm));
    clv_vec3 walls = clv_add(wall->velocity, clv_cross(wall->motion.spin, dem_from_wall(wall, ball->centre)));
    return clv_distance(own, walls) * pass->dem->dt;
}

/* A tube cannot tell from which side a sphere came, so its centre must never reach it. */
static void guard_tube(dem_pass *pass, const placed_ball *ball, size_t link, double distance) {
    const real *rates = rates_of(pass, link);
    if (pass->wall->form.kind == CLV_WALL_TUBE && distance < stride_against_wall(pass, ball, rates)) {
        pass->failed = !clv_fail(pass->error, SHEET_BREACHED);
    }
}

static void touch_curved_wall(dem_pass *pass, const ball_lists *lists, const wall_span *span,
                              const site_tables *tables) {
    const dem_wall wall = *pass->wall;
    for (size_t link = span->first; link < span->end; link++) {
        const placed_ball ball = place_ball(lists, span, tables, link);
        dem_clearance clearance = dem_wall_clearance(&wall, ball.centre);
        double overlap = ball.radius - clearance.distance;
        if (overlap > 0) {
            const dem_touch touch = touch_on_wall(&wall, &ball, link, clearance.normal, overlap);
            dem_add_touch(pass, &touch);
        }
        if (!tables->arms && overlap > ball.radius / 2) {
            guard_tube(pass, &ball, link, clearance.distance);
        }
    }
    pass->resolve(pass);
}

/* A step hands each forerunner's ticket on. A look, which must change nothing, reads through the forerunner.
 */
static void add_sheet_touches(dem_pass *pass, const placed_ball *ball, const sheet_touches *touches,
                              double mass) {
    uint32_t *tickets = pass->block->links.tickets;
    for (const sheet_touch *found = touches->items; found < touches->items + touches->count; found++) {
        if (pass->loads) {
            tickets[found->link] = tickets[found->forerunner];
        }
        const dem_touch touch = touch_on_wall(pass->wall, ball, pass->loads ? found->link : found->forerunner,
                                              clv_rotate(pass->wall->frame, found->normal), found->overlap);
        dem_add_shared_touch(pass, &touch, found->share, found->joint_overlap, mass);
    }
}

static void touch_sheet(dem_pass *pass, const ball_lists *lists, const wall_span *span,
                        const site_tables *tables) {
    const dem_links *links = &pass->block->links;
    pass->shares_law = true;
    for (size_t first = span->first, end = first; first < span->end && !pass->failed; first = end) {
        while (end < span->end && site_of(lists, end) == site_of(lists, first)) {
            end += 2;
        }
        const placed_ball ball = place_ball(lists, span, tables, first);
        const real *rates = rates_of(pass, first);
        const sheet_ball local = {dem_into_wall(pass->wall, ball.centre), ball.radius,
                                  stride_against_wall(pass, &ball, rates), (uint32_t)first, (uint32_t)end};
        sheet_touches touches;
        if (clv_dem_press_sheet(pass->wall->sheet, links, &local, &touches, pass->error)) {
            add_sheet_touches(pass, &ball, &touches, 1 / (double)rates[3]);
        } else {
            pass->failed = true;
        }
    }
    pass->resolve(pass);
    pass->shares_law = false;
}
