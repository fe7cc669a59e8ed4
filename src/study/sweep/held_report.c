#include "study/sweep/held_report.h"

#include "base/memory.h"
#include "model/held_walls.h"

static const clv_key surfaces[] = {CLV_KEY_FLOOR_FRICTION, CLV_KEY_WALL_FRICTION};

/* At the top level or in a source of a mixture. */
static bool is_varied_in_grains(const clv_points *points, unsigned coefficient) {
    for (size_t i = 0; i < points->keys.count; i++) {
        if (clv_key_named(points->keys.items[i]) == &clv_keys[CLV_KEY_FRICTION + coefficient]) {
            return true;
        }
    }
    return false;
}

/* Whether some run has that surface, in an engine that reads the coefficient. */
static bool matters(const clv_run_set *set, clv_key surface, unsigned coefficient) {
    const clv_key key = surface + coefficient;
    bool serves_side_walls = key != CLV_KEY_WALL_FRICTION && key != CLV_KEY_WALL_ROLLING_FRICTION;
    bool stands = surface == CLV_KEY_WALL_FRICTION
                      ? set->has_walls || (set->has_side_walls && serves_side_walls)
                      : set->has_smooth_floor || set->has_rough_floor;
    for (size_t i = 0; stands && i < set->case_count; i++) {
        if (!set->cases[i].refused && clv_is_used_by(&clv_keys[key], set->cases[i].engine)) {
            return true;
        }
    }
    return false;
}

static bool follows_unless_held(const clv_run_set *set, clv_key surface, unsigned coefficient) {
    return matters(set, surface, coefficient) &&
           clv_would_follow_grains(set->settings, set->points, surface, coefficient);
}

static bool is_held(const clv_run_set *set, clv_key surface, unsigned coefficient) {
    if (follows_unless_held(set, surface, coefficient)) {
        return !set->settings->first_defaults && (surface == CLV_KEY_WALL_FRICTION || set->has_smooth_floor);
    }
    return matters(set, surface, coefficient) && is_varied_in_grains(set->points, coefficient) &&
           !clv_points_vary_key(set->points, surface + coefficient);
}

json_t *clv_held_json(const clv_run_set *set) {
    json_t *held = json_object();
    for (const clv_key *surface = surfaces; surface < surfaces + CLV_COUNT_OF(surfaces); surface++) {
        for (unsigned i = 0; i < CLV_COEFFICIENT_COUNT; i++) {
            const clv_value *own = clv_setting(set->settings, *surface + i);
            const clv_value *value = own->known ? own : clv_setting(set->settings, CLV_KEY_FRICTION + i);
            if (is_held(set, *surface, i)) {
                held = clv_json_set(held, clv_keys[*surface + i].name, clv_json_number(value->number));
            }
        }
    }
    return held;
}

void clv_describe_held(const clv_run_set *set, clv_text *text) {
    json_t *held = clv_held_json(set), *value = NULL;
    const char *key = NULL, *joint = " Held at the scenario's values: ";
    json_object_foreach(held, key, value) {
        const char *unit = clv_base_unit(clv_key_named(key)->dimension);
        clv_text_printf(text, "%s%s = %g%s%s", joint, key, json_number_value(value), unit[0] ? " " : "",
                        unit);
        joint = ", ";
    }
    clv_text_printf(text, "%s", json_object_size(held) > 0 ? "." : "");
    text->incomplete |= !held;
    json_decref(held);
    bool floor_follows = false;
    for (unsigned i = 0; i < CLV_COEFFICIENT_COUNT; i++) {
        floor_follows = floor_follows || follows_unless_held(set, CLV_KEY_FLOOR_FRICTION, i);
    }
    if (floor_follows && set->has_rough_floor) {
        clv_text_printf(text, " A rough floor is made of the grains, and varies with them.");
    }
}

void clv_warn_of_unheld(const clv_run_set *set, clv_notes *warnings) {
    for (const clv_key *surface = surfaces; surface < surfaces + CLV_COUNT_OF(surfaces); surface++) {
        bool is_held_today = *surface == CLV_KEY_WALL_FRICTION || set->has_smooth_floor;
        for (unsigned i = 0; set->settings->first_defaults && is_held_today && i < CLV_COEFFICIENT_COUNT;
             i++) {
            if (follows_unless_held(set, *surface, i)) {
                clv_notes_add(warnings,
                              "%s varies with %s, since version 1.0.0 began this study; to hold it, give the "
                              "first command again in another folder",
                              clv_keys[*surface + i].name, clv_keys[CLV_KEY_FRICTION + i].name);
            }
        }
    }
}
