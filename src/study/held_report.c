#include "study/held_report.h"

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
static bool matters(const clv_batch *batch, clv_key surface, unsigned coefficient) {
    const clv_key key = surface + coefficient;
    bool serves_side_walls = key != CLV_KEY_WALL_FRICTION && key != CLV_KEY_WALL_ROLLING_FRICTION;
    bool stands = surface == CLV_KEY_WALL_FRICTION
                      ? batch->has_walls || (batch->has_side_walls && serves_side_walls)
                      : batch->has_smooth_floor || batch->has_rough_floor;
    for (size_t i = 0; stands && i < batch->case_count; i++) {
        if (!batch->cases[i].refused && clv_is_used_by(&clv_keys[key], batch->cases[i].engine)) {
            return true;
        }
    }
    return false;
}

static bool follows_unless_held(const clv_batch *batch, clv_key surface, unsigned coefficient) {
    return matters(batch, surface, coefficient) &&
           clv_would_follow_grains(batch->settings, batch->points, surface, coefficient);
}

static bool is_held(const clv_batch *batch, clv_key surface, unsigned coefficient) {
    if (follows_unless_held(batch, surface, coefficient)) {
        return !batch->settings->first_defaults &&
               (surface == CLV_KEY_WALL_FRICTION || batch->has_smooth_floor);
    }
    return matters(batch, surface, coefficient) && is_varied_in_grains(batch->points, coefficient) &&
           !clv_points_vary_key(batch->points, surface + coefficient);
}

json_t *clv_held_json(const clv_batch *batch) {
    json_t *held = json_object();
    for (const clv_key *surface = surfaces; surface < surfaces + CLV_COUNT_OF(surfaces); surface++) {
        for (unsigned i = 0; i < CLV_COEFFICIENT_COUNT; i++) {
            const clv_value *own = clv_setting(batch->settings, *surface + i);
            const clv_value *value = own->known ? own : clv_setting(batch->settings, CLV_KEY_FRICTION + i);
            if (is_held(batch, *surface, i)) {
                held = clv_json_set(held, clv_keys[*surface + i].name, clv_json_number(value->number));
            }
        }
    }
    return held;
}

void clv_state_held(const clv_batch *batch, clv_text *text) {
    json_t *held = clv_held_json(batch), *value = NULL;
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
        floor_follows = floor_follows || follows_unless_held(batch, CLV_KEY_FLOOR_FRICTION, i);
    }
    if (floor_follows && batch->has_rough_floor) {
        clv_text_printf(text, " A rough floor is made of the grains, and varies with them.");
    }
}

void clv_warn_of_unheld(const clv_batch *batch, clv_notes *warnings) {
    for (const clv_key *surface = surfaces; surface < surfaces + CLV_COUNT_OF(surfaces); surface++) {
        bool is_held_today = *surface == CLV_KEY_WALL_FRICTION || batch->has_smooth_floor;
        for (unsigned i = 0; batch->settings->first_defaults && is_held_today && i < CLV_COEFFICIENT_COUNT;
             i++) {
            if (follows_unless_held(batch, *surface, i)) {
                clv_notes_add(warnings,
                              "%s varies with %s, since version 1.0.0 began this study; to hold it, give the "
                              "first command again in another folder",
                              clv_keys[*surface + i].name, clv_keys[CLV_KEY_FRICTION + i].name);
            }
        }
    }
}
