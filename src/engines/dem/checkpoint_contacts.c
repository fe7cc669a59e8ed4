/* The history of the contacts, block by block, by the names of their candidate pairs and in the precision of
 * the kernels that wrote it. A contact between two blocks is in both. */
#include "engines/dem/checkpoint.h"

#include "base/memory.h"
#include "engines/dem/geometry.h"
#include "engines/dem/neighbours/candidate_pairs.h"

/* A grain is its row in the table of grains, and a wall is 2^31 plus its row in that of walls. */
static const clv_layout name_layout =
    CLV_LAYOUT(dem_candidate_pair, CLV_MEMBER_AS("grain", dem_candidate_pair, a),
               CLV_MEMBER_AS("other", dem_candidate_pair, b), CLV_MEMBER(dem_candidate_pair, feature));

/* Where a quantity lies in a row of history, counted in numbers: see kernel/batch_stages.h. */
typedef struct history_part {
    const char *name;
    size_t start, length;
} history_part;

static const history_part parts[] = {
    {"stretch", 0, 3},
    {"force", 4, 3},
    {"rolling_stretch", 8, 3},
    {"rolling_force", 12, 3},
};

/* These count from the start of the cohesion. Soil without bonds has the first only. */
static const history_part cohesion_parts[] = {
    {"bridge_pull", COHESION_PULL, 1},
    {"bond_shear", COHESION_SHEAR, 3},
    {"bond_rotation", COHESION_ROTATION, 3},
    {"bond_overlap", COHESION_REST, 1},
    {"bond_dashpot_force", COHESION_DASHPOT_FORCE, 3},
    {"bond_dashpot_moment", COHESION_DASHPOT_MOMENT, 3},
    {"bond_strength", COHESION_STRENGTH, 1},
    {"bond_shear_strength", COHESION_SHEAR_STRENGTH, 1},
};

static size_t history_width(const dem_state *dem) {
    return dem->history_size / dem->kernels->real_size;
}

static clv_member column_of(const history_part *part, size_t from, size_t real_size) {
    return (clv_member){part->name, real_size == sizeof(float) ? 'f' : 'd', 0,
                        (from + part->start) * real_size, part->length * real_size};
}

static clv_layout history_layout(const dem_state *dem, size_t real_size, clv_member *members) {
    clv_layout layout = {members, 0, history_width(dem) * real_size};
    for (size_t i = 0; i < (dem->material_pairs.rolling ? CLV_COUNT_OF(parts) : 2); i++) {
        members[layout.member_count++] = column_of(&parts[i], 0, real_size);
    }
    for (size_t i = 0; i < (dem->soil.bonded ? CLV_COUNT_OF(cohesion_parts) : dem->soil.active); i++) {
        members[layout.member_count++] = column_of(&cohesion_parts[i], dem->soil.cohesion_start, real_size);
    }
    return layout;
}

static bool save_block(const dem_state *dem, const dem_block *block, const clv_layout *layout,
                       clv_archive *archive) {
    clv_error error = {0};
    dem_neighbour_list named = {0};
    if (!clv_dem_name_contacts(dem, block, &named, &error)) {
        clv_archive_fail(archive, &error);
    }
    clv_archive_rows(archive, "contacts", &name_layout, named.items, named.count);
    clv_archive_rows(archive, "history", layout, named.history.rows, named.count);
    clv_dem_neighbour_list_free(&named);
    return !archive->failed;
}

/* From the precision that the kernels in use do not have. */
static void convert(const dem_state *dem, const void *from, void *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (dem->kernels->real_size == sizeof(float)) {
            ((float *)to)[i] = (float)((const double *)from)[i];
        } else {
            ((double *)to)[i] = ((const float *)from)[i];
        }
    }
}

static bool load_history(const dem_state *dem, const clv_layout *layout, dem_neighbour_list *old,
                         clv_archive *archive) {
    dem_history *history = &old->history;
    clv_archive_list(archive, "history", layout, &history->rows, &history->count, &history->capacity);
    if (!clv_archive_require(archive, history->count == old->count, "contacts without their history") ||
        layout->stride == dem->history_size) {
        return !archive->failed;
    }
    clv_error error = {0};
    unsigned char *rows = clv_allocate(history->count, dem->history_size, &error);
    if (!rows) {
        return clv_archive_fail(archive, &error);
    }
    convert(dem, history->rows, rows, history->count * history_width(dem));
    free(history->rows);
    history->rows = rows;
    return true;
}

/* Unlike a rebuild, this asks for every candidate pair's history, as any may have come into contact since. */
static bool hand_out(const dem_state *dem, dem_block *block, size_t *seated, clv_error *error) {
    dem_neighbour_list *old = &dem->workspaces->old_neighbours;
    old->history_slots = clv_allocate(old->count, sizeof *old->history_slots, error);
    if (!old->history_slots) {
        return false;
    }
    old->first_history_slot = DEM_FIRST_HISTORY_SLOT;
    for (uint32_t i = 0; i < old->count; i++) {
        old->history_slots[i] = DEM_FIRST_HISTORY_SLOT + i;
    }
    for (size_t i = 0; i < block->neighbours.count; i++) {
        block->neighbours.history_slots[i] = DEM_FIRST_HISTORY_SLOT;
    }
    return clv_dem_recall_history(dem, block, dem->workspaces, error) &&
           (!dem->geometry->seat_residents ||
            dem->geometry->seat_residents(dem, block, dem->workspaces, seated, error));
}

static bool load_block(const dem_state *dem, dem_block *block, const clv_layout *layout,
                       clv_archive *archive) {
    clv_error error = {0};
    dem_neighbour_list *old = &dem->workspaces->old_neighbours;
    clv_dem_neighbour_list_free(old);
    clv_archive_list(archive, "contacts", &name_layout, &old->items, &old->count, &old->capacity);
    for (size_t i = 0; i < old->count; i++) {
        clv_archive_require(archive, old->items[i].a != old->items[i].b, "a grain in contact with itself");
    }
    size_t seated = 0;
    if (load_history(dem, layout, old, archive) && !hand_out(dem, block, &seated, &error)) {
        clv_archive_fail(archive, &error);
    }
    return clv_archive_require(archive, block->neighbours.history.count + seated == old->count,
                               "a contact between things that are not near each other");
}

bool clv_dem_store_contacts(const dem_state *dem, clv_archive *archive) {
    uint32_t real_size = (uint32_t)dem->kernels->real_size;
    clv_archive_chunk(archive, "dem.contacts", 1);
    clv_archive_rows(archive, "number_size", &clv_words32, &real_size, 1);
    clv_archive_require(archive, real_size == sizeof(float) || real_size == sizeof(double),
                        "numbers of an unknown precision");
    clv_member members[CLV_COUNT_OF(parts) + CLV_COUNT_OF(cohesion_parts)];
    const clv_layout layout = history_layout(dem, real_size, members);
    for (size_t i = 0; i < dem->block_count && !archive->failed; i++) {
        if (archive->loading) {
            load_block(dem, &dem->blocks[i], &layout, archive);
        } else {
            save_block(dem, &dem->blocks[i], &layout, archive);
        }
    }
    return !archive->failed;
}
