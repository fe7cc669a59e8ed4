#include "study/idle_keys.h"

#include <string.h>

void clv_list_idle_keys(const clv_notes *messages, clv_notes *keys) {
    for (size_t i = 0; i < messages->count; i++) {
        const clv_subject *subject = clv_notes_subject(messages, i);
        if (subject->topic == CLV_TOPIC_UNUSED_KEY) {
            clv_notes_add(keys, "%s", subject->key);
        }
    }
}

/* In their engine and in every varied key but that one. */
static bool are_alike_but_for(const clv_batch *batch, const clv_batch_case *a, const clv_batch_case *b,
                              size_t key) {
    bool alike = a->engine == b->engine;
    for (size_t i = 0; alike && i < batch->points->keys.count; i++) {
        alike = i == key || strcmp(clv_point_value(batch->points, a->point, i),
                                   clv_point_value(batch->points, b->point, i)) == 0;
    }
    return alike;
}

static bool calls_idle(const clv_batch_case *which, const char *key) {
    for (size_t i = 0; i < which->idle_keys.count; i++) {
        if (strcmp(which->idle_keys.items[i], key) == 0) {
            return true;
        }
    }
    return false;
}

/* A plan is silent about a key at its default, so a case with another value of it may speak for this one. */
static bool uses_key(const clv_batch *batch, const clv_batch_case *which, const char *key) {
    const clv_parameter *parameter = clv_key_named(key);
    if (which->refused || calls_idle(which, key) ||
        (parameter && !clv_is_used_by(parameter, which->engine))) {
        return false;
    }
    size_t place = clv_points_find_key(batch->points, key);
    for (const clv_batch_case *other = batch->cases; other < batch->cases + batch->case_count; other++) {
        if (calls_idle(other, key) && are_alike_but_for(batch, which, other, place)) {
            return false;
        }
    }
    return true;
}

void clv_copy_true_of_batch(const clv_batch *batch, const clv_notes *messages, clv_notes *copy) {
    for (size_t i = 0; i < messages->count; i++) {
        const clv_subject *subject = clv_notes_subject(messages, i);
        bool is_used = false;
        for (size_t k = 0; subject->topic == CLV_TOPIC_UNUSED_KEY && !is_used && k < batch->case_count; k++) {
            is_used = uses_key(batch, &batch->cases[k], subject->key);
        }
        if (!is_used) {
            clv_notes_add(copy, "%s", messages->items[i]);
        }
    }
}

/* Whether other values of the key were tried beside this case, and all ended as it did. */
static bool ends_alike_at_other_values(const clv_batch *batch, const clv_batch_case *which, size_t key) {
    bool compared = false;
    for (const clv_batch_case *other = batch->cases; other < batch->cases + batch->case_count; other++) {
        if (other->seed == which->seed && other->point != which->point &&
            are_alike_but_for(batch, which, other, key)) {
            if (other->result.state_hash != which->result.state_hash) {
                return false;
            }
            compared = true;
        }
    }
    return compared;
}

/* The key might have mattered to a run that waits, or in an engine whose runs all failed. */
static bool changes_nothing(const clv_batch *batch, size_t key) {
    unsigned engines = 0, engines_seen = 0;
    for (const clv_batch_case *which = batch->cases; which < batch->cases + batch->case_count; which++) {
        bool is_done = which->outcome == CLV_CASE_DONE;
        if (which->outcome == CLV_CASE_WAITS || (is_done && !ends_alike_at_other_values(batch, which, key))) {
            return false;
        }
        engines |= 1U << which->engine;
        engines_seen |= is_done ? 1U << which->engine : 0;
    }
    return engines != 0 && engines_seen == engines;
}

/* A flat line would pass for a finding, where another key overrides this one or no engine reads it. */
void clv_warn_of_flat_keys(const clv_batch *batch, clv_notes *warnings) {
    for (size_t i = 0; i < batch->points->keys.count; i++) {
        if (changes_nothing(batch, i)) {
            clv_notes_add(warnings, "%s changed nothing: every value gave the same final state",
                          batch->points->keys.items[i]);
        }
    }
}
