#include "model/held_walls.h"

bool clv_would_follow_grains(const clv_settings *base, const clv_points *points, clv_key surface,
                             unsigned coefficient) {
    return clv_points_vary_key(points, CLV_KEY_FRICTION + coefficient) &&
           !clv_points_vary_key(points, surface + coefficient) &&
           !clv_setting(base, surface + coefficient)->known;
}

static void hold(const clv_settings *base, const clv_points *points, clv_key surface,
                 clv_settings *settings) {
    for (unsigned i = 0; i < CLV_COEFFICIENT_COUNT; i++) {
        if (clv_would_follow_grains(base, points, surface, i)) {
            clv_settings_resolve(settings, 0, surface + i, clv_setting(base, CLV_KEY_FRICTION + i)->number);
        }
    }
}

void clv_hold_walls(const clv_settings *base, const clv_points *points, bool is_floor_rough,
                    clv_settings *settings) {
    if (base->first_defaults) {
        return;
    }
    hold(base, points, CLV_KEY_WALL_FRICTION, settings);
    if (!is_floor_rough) {
        hold(base, points, CLV_KEY_FLOOR_FRICTION, settings);
    }
    /* A written scenario gives the held values, and side walls take after a wall's friction that is given. */
    if (clv_would_follow_grains(base, points, CLV_KEY_WALL_FRICTION, 0)) {
        clv_settings_resolve(settings, 0, CLV_KEY_SIDE_WALL_FRICTION, 0);
    }
}
