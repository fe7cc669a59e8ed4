/* Which of a block's pairs may touch in this step. The pairs and their features lie scattered over far more
 * memory than the caches hold, so each is asked for some turns before it is needed. */
#pragma once

#include "engines/dem/kernel/pass.h"
#include "engines/dem/surface/lists.h"

enum { FETCHED_AHEAD = 12 };

/* Always inlined, like its callers, because a compiler may drop the call to a function that only prefetches.
 */
LANE_INLINE void fetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
    __builtin_prefetch((const char *)start + size - 1);
}

LANE_INLINE surface_pair *active_pair(const surface_lists *lists, size_t turn) {
    return &lists->pairs.items[lists->watches[lists->active[turn]].pair].pair;
}

/* Notes the watches whose members have gone far enough, without a branch, and counts them. */
static size_t find_active(const surface_lists *lists) {
    size_t count = 0;
    for (size_t i = 0; i < lists->watch_count; i++) {
        const surface_watch *watch = &lists->watches[i];
        lists->active[count] = (uint32_t)i;
        count += lists->paths[watch->a] + lists->paths[watch->b] >= watch->safe_travel;
    }
    return count;
}

/* Keeps those whose members have also gone far enough against each other. */
static size_t follow_active(const surface_lists *lists, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count) {
            fetch(active_pair(lists, i + FETCHED_AHEAD), offsetof(surface_pair, cached[1]));
        }
        surface_watch *watch = &lists->watches[lists->active[i]];
        double slack = surface_follow(active_pair(lists, i), &lists->members[watch->a].body,
                                      &lists->members[watch->b].body);
        watch->safe_travel = lists->paths[watch->a] + lists->paths[watch->b] + surface_max(slack, 0);
        lists->active[kept] = lists->active[i];
        kept += slack <= 0;
    }
    return kept;
}

LANE_INLINE void fetch_feature(const dem_solid *solid, int corner_count, uint32_t feature) {
    if (corner_count == 1) {
        fetch(&solid->corners[feature], sizeof *solid->corners);
    } else if (corner_count == 2) {
        fetch(&solid->ridges[feature], sizeof *solid->ridges);
    } else {
        fetch(&solid->facets[feature], sizeof *solid->facets);
    }
}

LANE_INLINE bool is_cached(const surface_pair *pair) {
    return pair->travel < pair->cached_until;
}

/* A pair leads to its matches, and those to their features. */
LANE_INLINE void fetch_ahead(const dem_neighbour_list *neighbours, const surface_lists *lists, size_t turn) {
    const surface_pair *pair = active_pair(lists, turn + FETCHED_AHEAD);
    if (!is_cached(pair) || pair->loaded_count > 1) {
        fetch(&pair->cached[1], offsetof(surface_pair, loaded) - offsetof(surface_pair, cached[1]));
    }
    pair = active_pair(lists, turn + 2 * FETCHED_AHEAD / 3);
    if (!is_cached(pair)) {
        fetch(pair->near.items, 4 * sizeof(near_match));
    }
    const surface_watch *watch = &lists->watches[lists->active[turn + FETCHED_AHEAD / 3]];
    pair = &lists->pairs.items[watch->pair].pair;
    __builtin_prefetch(&neighbours->items[watch->first_candidate]);
    __builtin_prefetch(&neighbours->history_slots[watch->first_candidate]);
    for (size_t i = 0; !is_cached(pair) && i < pair->near.awake; i++) {
        surface_match match = pair->near.items[i].match;
        fetch_feature(lists->members[watch->a].body.solid, corners_of_a(match.kind), match.a);
        if (watch->b < lists->grain_count) {
            fetch_feature(lists->members[watch->b].body.solid, 4 - corners_of_a(match.kind), match.b);
        }
    }
}
