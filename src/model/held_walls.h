/* Walls and the floor default to the grains' material, so a study that varies a coefficient of the grains
 * would vary theirs with it, and mostly measure the floor. It holds them at the scenario's values instead. */
#pragma once

#include "model/points.h"

/* Friction, restitution, Young's modulus, Poisson's ratio and rolling friction: the keys that start at
 * CLV_KEY_FRICTION, CLV_KEY_WALL_FRICTION and CLV_KEY_FLOOR_FRICTION. */
enum { CLV_COEFFICIENT_COUNT = 5 };

/* Whether the points vary that coefficient of `material`, which `surface` takes for want of its own.
 * `surface` is CLV_KEY_WALL_FRICTION or CLV_KEY_FLOOR_FRICTION. */
bool clv_would_follow_grains(const clv_settings *base, const clv_points *points, clv_key surface,
                             unsigned coefficient);

/* Gives `settings`, those at one of the points, the values that the walls have in `base`, and the floor's too
 * unless it is rough: that is made of the grains. They count as defaults, and not as given. A study that
 * version 1.0.0 began holds nothing. */
void clv_hold_walls(const clv_settings *base, const clv_points *points, bool is_floor_rough,
                    clv_settings *settings);
