#include "engines/heightfield/checkpoint.h"

#include "base/memory.h"

enum { MOST_FIELD_CELLS = 1 << 15 };

#define ENCLOSURE(member) CLV_MEMBER(clv_enclosure, member)
static const clv_layout enclosure_layout =
    CLV_LAYOUT(clv_enclosure, ENCLOSURE(period), ENCLOSURE(radius), ENCLOSURE(length), ENCLOSURE(width),
               CLV_MEMBER_SINCE(2, "axis", clv_enclosure, axis));

#define WALL(member) CLV_MEMBER(clv_enclosing_wall, member)
static const clv_layout wall_layout =
    CLV_LAYOUT(clv_enclosing_wall, WALL(stands), WALL(has_left), WALL(id), WALL(place));

#define SLUMP(member) CLV_MEMBER(clv_slump, member)
static const clv_layout slump_layout = CLV_LAYOUT(clv_slump, SLUMP(cell), SLUMP(quantum), SLUMP(tolerance),
                                                  SLUMP(refinements), SLUMP(final_cells), SLUMP(field.cells),
                                                  SLUMP(field.limits.threshold), SLUMP(field.limits.rest));

#define CHANNEL(member) CLV_MEMBER(clv_channel, member)
static const clv_layout channel_layout =
    CLV_LAYOUT(clv_channel, CHANNEL(grid.columns), CHANNEL(grid.rows), CHANNEL(grid.west),
               CHANNEL(grid.south), CHANNEL(grid.cell), CHANNEL(threshold), CHANNEL(at_rest));

static const clv_layout quanta_layout = CLV_PLAIN_LAYOUT(int32_t);

bool clv_archive_enclosure(clv_archive *archive, clv_enclosure *enclosure) {
    clv_archive_rows(archive, "enclosure", &enclosure_layout, enclosure, 1);
    return clv_archive_rows(archive, "walls", &wall_layout, enclosure->walls, CLV_COUNT_OF(enclosure->walls));
}

static bool remake_field(clv_archive *archive, clv_tiled_field *field, int threads) {
    clv_error error = {0};
    return clv_archive_require(archive, field->cells > 0 && field->cells <= MOST_FIELD_CELLS,
                               "a heightfield of the wrong size") &&
           (clv_tiled_field_create(field->cells, field->limits, threads, field, &error) ||
            clv_archive_fail(archive, &error));
}

/* Which tiles sleep changes no bit, so the heights are the whole state. */
bool clv_archive_slump(clv_archive *archive, clv_slump *slump, int threads) {
    clv_tiled_field *field = &slump->field;
    if (!clv_archive_rows(archive, "slump", &slump_layout, slump, 1) ||
        (archive->loading && !remake_field(archive, field, threads))) {
        return false;
    }
    for (int row = 0; row < field->cells; row++) {
        clv_archive_rows(archive, "row", &quanta_layout, clv_tiled_field_cell(field, 0, row),
                         (size_t)field->cells);
    }
    if (archive->loading && !archive->failed) {
        clv_tiled_field_wake(field);
    }
    return !archive->failed;
}

bool clv_archive_channel(clv_archive *archive, clv_channel *channel) {
    clv_archive_rows(archive, "channel", &channel_layout, channel, 1);
    size_t columns = channel->grid.heights ? channel->grid.columns : 0;
    clv_archive_list(archive, "heights", &clv_doubles, &channel->grid.heights, &columns, NULL);
    return clv_archive_require(archive, columns > 0 && columns == channel->grid.columns,
                               "a channel of the wrong length");
}
