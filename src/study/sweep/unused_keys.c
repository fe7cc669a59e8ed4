#include "study/sweep/unused_keys.h"

#include <string.h>

void clv_list_unused_keys(const clv_notes *messages, clv_notes *keys) {
    for (size_t i = 0; i < messages->count; i++) {
        const clv_subject *subject = clv_notes_subject(messages, i);
        if (subject->topic == CLV_TOPIC_UNUSED_KEY) {
            clv_notes_add(keys, "%s", subject->key);
        }
    }
}

/* In their engine and in every varied key but that one. */
static bool are_alike_but_for(const clv_run_set *set, const clv_run_set_case *a, const clv_run_set_case *b,
                              size_t key) {
    bool alike = a->engine == b->engine;
    for (size_t i = 0; alike && i < set->points->keys.count; i++) {
        alike = i == key || strcmp(clv_point_value(set->points, a->point, i),
                                   clv_point_value(set->points, b->point, i)) == 0;
    }
    return alike;
}

static bool calls_unused(const clv_run_set_case *which, const char *key) {
    for (size_t i = 0; i < which->unused_keys.count; i++) {
        if (strcmp(which->unused_keys.items[i], key) == 0) {
            return true;
        }
    }
    return false;
}

/* A plan is silent about a key at its default, so a case with another value of it may speak for this one. */
static bool uses_key(const clv_run_set *set, const clv_run_set_case *which, const char *key) {
    const clv_parameter *parameter = clv_key_named(key);
    if (which->refused || calls_unused(which, key) ||
        (parameter && !clv_is_used_by(parameter, which->engine))) {
        return false;
    }
    size_t place = clv_points_find_key(set->points, key);
    for (const clv_run_set_case *other = set->cases; other < set->cases + set->case_count; other++) {
        if (calls_unused(other, key) && are_alike_but_for(set, which, other, place)) {
            return false;
        }
    }
    return true;
}

void clv_copy_true_of_run_set(const clv_run_set *set, const clv_notes *messages, clv_notes *copy) {
    for (size_t i = 0; i < messages->count; i++) {
        const clv_subject *subject = clv_notes_subject(messages, i);
        bool is_used = false;
        for (size_t k = 0; subject->topic == CLV_TOPIC_UNUSED_KEY && !is_used && k < set->case_count; k++) {
            is_used = uses_key(set, &set->cases[k], subject->key);
        }
        if (!is_used) {
            clv_notes_add(copy, "%s", messages->items[i]);
        }
    }
}

/* Whether other values of the key were tried beside this case, and all ended as it did. */
static bool ends_alike_at_other_values(const clv_run_set *set, const clv_run_set_case *which, size_t key) {
    bool compared = false;
    for (const clv_run_set_case *other = set->cases; other < set->cases + set->case_count; other++) {
        if (other->seed == which->seed && other->point != which->point &&
            are_alike_but_for(set, which, other, key)) {
            if (other->result.state_hash != which->result.state_hash) {
                return false;
            }
            compared = true;
        }
    }
    return compared;
}

/* The key might have mattered to a run that waits, or in an engine whose runs all failed. */
static bool changes_nothing(const clv_run_set *set, size_t key) {
    unsigned engines = 0, engines_seen = 0;
    for (const clv_run_set_case *which = set->cases; which < set->cases + set->case_count; which++) {
        bool is_done = which->outcome == CLV_CASE_DONE;
        if (which->outcome == CLV_CASE_WAITS || (is_done && !ends_alike_at_other_values(set, which, key))) {
            return false;
        }
        engines |= 1U << which->engine;
        engines_seen |= is_done ? 1U << which->engine : 0;
    }
    return engines != 0 && engines_seen == engines;
}

/* A flat line would pass for a result, where another key overrides this one or no engine reads it. */
void clv_warn_of_flat_keys(const clv_run_set *set, clv_notes *warnings) {
    for (size_t i = 0; i < set->points->keys.count; i++) {
        if (changes_nothing(set, i)) {
            clv_notes_add(warnings, "%s changed nothing: every value gave the same final state",
                          set->points->keys.items[i]);
        }
    }
}
