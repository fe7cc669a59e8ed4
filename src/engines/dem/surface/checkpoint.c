
#include <string.h>

#include "base/memory.h"
#include "engines/dem/surface/lists.h"

typedef struct member_row {
    surface_member member;
    double path;
} member_row;

/* Its points and its matches follow those of the pair before it in their tables. */
typedef struct pair_row {
    uint32_t a, b; /* rows of members */
    bool watched;
    double watch_safe_travel;
    surface_pair pair;
} pair_row;

typedef struct point_row {
    cached_point cached;
    float at[3];
} point_row;

typedef struct block_tables {
    member_row *members;
    pair_row *pairs;
    point_row *points;
    near_match *matches;
    size_t member_count, pair_count, point_count, match_count;
} block_tables;

#define MEMBER(name, part) CLV_MEMBER_AS(name, member_row, part)
static const clv_layout member_layout =
    CLV_LAYOUT(member_row, MEMBER("body", member.place), MEMBER("origin", member.origin),
               MEMBER("position", member.body.position), MEMBER("orientation", member.body.orientation),
               MEMBER("path", path));

#define ROW(member) CLV_MEMBER(pair_row, member)
#define PAIR(member) CLV_MEMBER_AS(#member, pair_row, pair.member)
static const clv_layout pair_layout = CLV_LAYOUT(
    pair_row, ROW(a), ROW(b), ROW(watched), CLV_MEMBER_AS("watch_due", pair_row, watch_safe_travel),
    PAIR(turn), PAIR(centre), PAIR(travel), CLV_MEMBER_AS("due", pair_row, pair.safe_travel), PAIR(deepest),
    PAIR(mass), PAIR(known), CLV_MEMBER_AS("held_until", pair_row, pair.cached_until), PAIR(idle),
    PAIR(loaded_count), PAIR(near.count), PAIR(near.awake), PAIR(near.alarm), PAIR(near.expiry),
    PAIR(near.direction));

#define POINT(member) CLV_MEMBER(point_row, member)
static const clv_layout point_layout =
    CLV_LAYOUT(point_row, POINT(at), CLV_MEMBER_AS("held.of_a", point_row, cached.of_a),
               CLV_MEMBER_AS("held.normal", point_row, cached.normal),
               CLV_MEMBER_AS("held.level", point_row, cached.level));

/* The numbers of the kinds, and of a solid's corners, ridges and facets, are part of the format. */
#define MATCH(name, part) CLV_MEMBER_AS(name, near_match, part)
static const clv_layout match_layout = CLV_LAYOUT(near_match, MATCH("kind", match.kind), MATCH("a", match.a),
                                                  MATCH("b", match.b), MATCH("due", safe_travel));

static bool store_tables(block_tables *tables, clv_archive *archive) {
    clv_archive_list(archive, "members", &member_layout, &tables->members, &tables->member_count, NULL);
    clv_archive_list(archive, "pairs", &pair_layout, &tables->pairs, &tables->pair_count, NULL);
    clv_archive_list(archive, "points", &point_layout, &tables->points, &tables->point_count, NULL);
    return clv_archive_list(archive, "matches", &match_layout, &tables->matches, &tables->match_count, NULL);
}

static bool allocate_tables(const dem_state *dem, const surface_lists *lists, block_tables *tables,
                            clv_error *error) {
    size_t points = 0;
    size_t matches = 0;
    for (size_t i = 0; i < lists->pairs.count; i++) {
        points += lists->pairs.items[i].pair.loaded_count;
        matches += lists->pairs.items[i].pair.near.count;
    }
    tables->member_count = lists->grain_count + dem->wall_count;
    tables->members = clv_allocate(tables->member_count, sizeof *tables->members, error);
    tables->pairs = clv_allocate(lists->pairs.count, sizeof *tables->pairs, error);
    tables->points = clv_allocate(points, sizeof *tables->points, error);
    tables->matches = clv_allocate(matches, sizeof *tables->matches, error);
    return tables->members && tables->pairs && tables->points && tables->matches;
}

/* Places that the pair no longer reads hold what some earlier contact left, and are stored as zero. */
static void tabulate_pair(const named_pair *named, block_tables *tables) {
    const surface_pair *pair = &named->pair;
    tables->pairs[tables->pair_count++] = (pair_row){.a = named->a, .b = named->b, .pair = *pair};
    for (size_t i = 0; i < pair->loaded_count; i++) {
        point_row *point = &tables->points[tables->point_count++];
        if (pair->cached_until > 0) {
            point->cached = pair->cached[i];
        }
        if (pair->loaded_count > 1) {
            memcpy(point->at, pair->loaded[i], sizeof point->at);
        }
    }
    for (size_t i = 0; i < pair->near.count; i++) {
        tables->matches[tables->match_count++] = pair->near.items[i];
    }
}

static bool save_block(const dem_state *dem, const surface_lists *lists, block_tables *tables,
                       clv_archive *archive) {
    clv_error error = {0};
    if (!allocate_tables(dem, lists, tables, &error)) {
        return clv_archive_fail(archive, &error);
    }
    for (size_t i = 0; i < tables->member_count; i++) {
        tables->members[i] = (member_row){lists->members[i], lists->paths[i]};
    }
    for (size_t i = 0; i < lists->pairs.count; i++) {
        tabulate_pair(&lists->pairs.items[i], tables);
    }
    for (size_t i = 0; i < lists->watch_count; i++) {
        tables->pairs[lists->watches[i].pair].watched = true;
        tables->pairs[lists->watches[i].pair].watch_safe_travel = lists->watches[i].safe_travel;
    }
    return store_tables(tables, archive);
}

static bool load_members(const dem_state *dem, const block_tables *tables, surface_lists *lists,
                         clv_archive *archive) {
    clv_error error = {0};
    if (!clv_archive_require(archive, tables->member_count >= dem->wall_count, "a block without its walls")) {
        return false;
    }
    if (!CLV_RESERVE(lists->members, lists->member_capacity, tables->member_count, &error) ||
        !CLV_RESERVE(lists->paths, lists->path_capacity, tables->member_count, &error)) {
        return clv_archive_fail(archive, &error);
    }
    lists->grain_count = tables->member_count - dem->wall_count;
    for (size_t i = 0; i < tables->member_count; i++) {
        const surface_member *stored = &tables->members[i].member;
        bool exists = i < lists->grain_count ? stored->place < dem->count
                                             : stored->place == (DEM_WALL_BIT | (i - lists->grain_count));
        if (!clv_archive_require(archive, exists, "a block with a missing grain or wall")) {
            return false;
        }
        lists->members[i] = clv_surface_member(dem, stored->place, stored->origin);
        surface_body *body = &lists->members[i].body;
        body->position = stored->body.position;
        body->orientation = stored->body.orientation;
        body->axes = clv_mat3_of(body->orientation);
        lists->paths[i] = tables->members[i].path;
    }
    return true;
}

static bool has_feature(const dem_solid *solid, int corner_count, uint32_t feature) {
    const uint32_t counts[] = {solid->corner_count, solid->ridge_count, solid->facet_count};
    return feature < counts[corner_count - 1];
}

static bool can_match(const surface_body *a, const surface_body *b, surface_match match) {
    if (match.kind > FACET_ON_RIM || !has_feature(a->solid, corners_of_a(match.kind), match.a)) {
        return false;
    }
    const dem_solid *other = b->mesh_wall ? &b->mesh_wall->solid : b->solid;
    if (other) {
        return match.kind <= RIDGE_ON_RIDGE && has_feature(other, 4 - corners_of_a(match.kind), match.b);
    }
    return b->wall->kind == CLV_WALL_PLANE ? match.kind == CORNER_ON_PLANE
                                           : match.kind > CORNER_ON_PLANE && match.b < 4;
}

/* `rest` starts at the pair's own points and matches. */
static bool is_sound_pair(const dem_state *dem, const surface_lists *lists, const pair_row *row,
                          const block_tables *rest) {
    const surface_pair *pair = &row->pair;
    bool sound = row->a < lists->grain_count && row->b < rest->member_count && row->a != row->b &&
                 (row->b < lists->grain_count || !dem->walls[row->b - lists->grain_count].removed) &&
                 pair->travel >= 0 &&
                 pair->loaded_count <= (pair->cached_until <= 0 ? SURFACE_LOADED_MAX : SURFACE_CACHED_MAX) &&
                 pair->loaded_count <= rest->point_count && pair->near.awake <= pair->near.count &&
                 pair->near.count <= rest->match_count;
    for (size_t i = 0; sound && i < pair->near.count; i++) {
        sound = can_match(&lists->members[row->a].body, &lists->members[row->b].body, rest->matches[i].match);
    }
    return sound;
}

static bool load_pair(const dem_state *dem, dem_block *block, const pair_row *row, block_tables *rest,
                      clv_error *error) {
    named_pair *named = clv_surface_name_pair(dem, block->lists, row->a, row->b, error);
    if (!named) {
        return false;
    }
    surface_pair *pair = &named->pair;
    *pair = row->pair;
    for (size_t i = 0; i < pair->loaded_count; i++, rest->points++, rest->point_count--) {
        if (i < SURFACE_CACHED_MAX) {
            pair->cached[i] = rest->points->cached;
        }
        memcpy(pair->loaded[i], rest->points->at, sizeof pair->loaded[i]);
    }
    if (!CLV_RESERVE(pair->near.items, pair->near.capacity, pair->near.count, error)) {
        return false;
    }
    for (size_t i = 0; i < pair->near.count; i++, rest->match_count--) {
        pair->near.items[i] = *rest->matches++;
    }
    return !row->watched || clv_surface_watch_last_pair(block, row->watch_safe_travel, error);
}

static bool load_block(const dem_state *dem, dem_block *block, block_tables *tables, clv_archive *archive) {
    clv_error error = {0};
    block->lists = clv_allocate(1, sizeof(surface_lists), &error);
    if (!block->lists) {
        return clv_archive_fail(archive, &error);
    }
    if (!store_tables(tables, archive) || !load_members(dem, tables, block->lists, archive)) {
        return false;
    }
    block_tables rest = *tables;
    for (size_t i = 0; i < tables->pair_count && !archive->failed; i++) {
        if (clv_archive_require(archive, is_sound_pair(dem, block->lists, &tables->pairs[i], &rest),
                                "a pair of surfaces that cannot meet in this world") &&
            !load_pair(dem, block, &tables->pairs[i], &rest, &error)) {
            clv_archive_fail(archive, &error);
        }
    }
    return !archive->failed;
}

bool clv_surface_store_lists(const dem_state *dem, clv_archive *archive) {
    clv_archive_chunk(archive, "dem.surfaces", 1);
    for (size_t i = 0; i < dem->block_count && !archive->failed; i++) {
        block_tables tables = {0};
        if (archive->loading) {
            load_block(dem, &dem->blocks[i], &tables, archive);
        } else {
            save_block(dem, dem->blocks[i].lists, &tables, archive);
        }
        free(tables.members);
        free(tables.pairs);
        free(tables.points);
        free(tables.matches);
    }
    return !archive->failed;
}
