#include "engines/coast/shelter.h"

#include "base/memory.h"

enum { TILE = 8 };

bool clv_shelters_make(const clv_shore *shore, const clv_erosion *erosion, clv_shelters *shelters,
                       clv_error *error) {
    clv_shelters_free(shelters);
    int radius = erosion->radius;
    size_t side = 2 * (size_t)radius + 3;
    shelters->erosion = *erosion;
    shelters->tiles_across = (size_t)(shore->columns + TILE - 1) / TILE;
    size_t tiles = shelters->tiles_across * (size_t)((shore->rows + TILE - 1) / TILE);
    shelters->half_widths = clv_allocate((size_t)radius + 1, sizeof(int), error);
    shelters->visited = clv_allocate(side, side, error);
    shelters->queue = clv_allocate(side * side, sizeof *shelters->queue, error);
    shelters->changed_at = clv_allocate(tiles, sizeof *shelters->changed_at, error);
    if (!shelters->half_widths || !shelters->visited || !shelters->queue || !shelters->changed_at) {
        return false;
    }
    for (int y = 0; y <= radius; y++) {
        shelters->half_widths[y] = (int)sqrt(radius * radius - y * y);
    }
    return true;
}

void clv_shelters_free(clv_shelters *shelters) {
    free(shelters->half_widths);
    free(shelters->visited);
    free(shelters->queue);
    free(shelters->changed_at);
    *shelters = (clv_shelters){0};
}

/* The cells beside an eroded one join the coast, so it is felt one cell beyond the radius. */
void clv_shelters_mark_change(clv_shelters *shelters, const clv_shore *shore, uint32_t eroded) {
    int row = (int)eroded / shore->columns, reach = shelters->erosion.radius + 1;
    int lowest = row < reach ? 0 : row - reach,
        highest = row + reach < shore->rows ? row + reach : shore->rows - 1;
    clv_span spans[2];
    clv_shore_spans(shore, (int)eroded % shore->columns, reach, spans);
    for (const clv_span *span = spans; span < spans + 2 && span->first <= span->last; span++) {
        for (int tile_row = lowest / TILE; tile_row <= highest / TILE; tile_row++) {
            uint32_t *tiles = shelters->changed_at + (size_t)tile_row * shelters->tiles_across;
            for (int tile = span->first / TILE; tile <= span->last / TILE; tile++) {
                tiles[tile] = shelters->now;
            }
        }
    }
}

static size_t count_marks(const uint64_t *words, clv_span span) {
    size_t count = 0;
    for (int word = span.first / 64; span.first <= span.last && word <= span.last / 64; word++) {
        uint64_t bits = words[word];
        bits &= word == span.first / 64 ? UINT64_MAX << span.first % 64 : UINT64_MAX;
        bits &= word == span.last / 64 ? UINT64_MAX >> (63 - span.last % 64) : UINT64_MAX;
        count += (size_t)__builtin_popcountll(bits);
    }
    return count;
}

static size_t count_in_disc(const clv_shelters *shelters, const clv_shore *shore, int column, int row) {
    size_t count = 0;
    for (int y = -shelters->erosion.radius; y <= shelters->erosion.radius; y++) {
        if (row + y >= 0 && row + y < shore->rows) {
            const uint64_t *words = shore->marks + (size_t)(row + y) * shore->words_per_row;
            clv_span spans[2];
            clv_shore_spans(shore, column, shelters->half_widths[abs(y)], spans);
            count += count_marks(words, spans[0]) + count_marks(words, spans[1]);
        }
    }
    return count;
}

static uint8_t state_at(const clv_shore *shore, int column, int row) {
    if (shore->plan->periodic) {
        column += column < 0 ? shore->columns : column >= shore->columns ? -shore->columns : 0;
    }
    bool is_inside = column >= 0 && column < shore->columns && row >= 0 && row < shore->rows;
    return is_inside ? shore->states[row * shore->columns + column] : CLV_CELL_INERT;
}

static uint8_t *visit_of(const clv_shelters *shelters, int x, int y) {
    int rim = shelters->erosion.radius + 1;
    return &shelters->visited[(y + rim) * (2 * rim + 1) + x + rim];
}

/* Land that meets at a corner alone is an island, and no part of this coast. */
static bool coast_goes_on(const clv_shore *shore, int column, int row, clv_offset step) {
    return clv_is_coast(state_at(shore, column + step.x, row + step.y)) &&
           (step.x == 0 || step.y == 0 || clv_is_land(state_at(shore, column + step.x, row)) ||
            clv_is_land(state_at(shore, column, row + step.y)));
}

static bool overcomes(const clv_erosion *erosion, size_t length, double resistance) {
    return resistance < clv_damped_force(erosion, length, 2 * (size_t)erosion->radius + 1);
}

/* Stops early, once it has found enough coast to shelter this resistance. */
static size_t walk_coast(clv_shelters *shelters, const clv_shore *shore, int column, int row,
                         double resistance) {
    static const clv_offset steps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const int radius = shelters->erosion.radius;
    clv_offset *queue = shelters->queue;
    size_t length = 1;
    queue[0] = (clv_offset){0, 0};
    *visit_of(shelters, 0, 0) = 1;
    for (size_t next = 0; next < length && overcomes(&shelters->erosion, length, resistance); next++) {
        clv_offset from = queue[next];
        for (size_t i = 0; i < CLV_COUNT_OF(steps); i++) {
            int x = from.x + steps[i].x, y = from.y + steps[i].y;
            if (!*visit_of(shelters, x, y) && x * x + y * y <= radius * radius &&
                coast_goes_on(shore, column + from.x, row + from.y, steps[i])) {
                *visit_of(shelters, x, y) = 1;
                queue[length++] = (clv_offset){(int16_t)x, (int16_t)y};
            }
        }
    }
    for (size_t i = 0; i < length; i++) {
        *visit_of(shelters, queue[i].x, queue[i].y) = 0;
    }
    return length;
}

/* A walk finds no more than a count, which is quicker and so goes first. */
bool clv_local_waves_overcome(clv_shelters *shelters, const clv_shore *shore, uint32_t cell,
                              double resistance) {
    const clv_erosion *erosion = &shelters->erosion;
    int column = (int)cell % shore->columns, row = (int)cell / shore->columns;
    size_t tile = (size_t)(row / TILE) * shelters->tiles_across + (size_t)(column / TILE);
    if (shelters->changed_at[tile] != shelters->now || !overcomes(erosion, 1, resistance)) {
        return false;
    }
    return overcomes(erosion, count_in_disc(shelters, shore, column, row), resistance) ||
           (erosion->shelter == CLV_SHELTER_DISTANCE &&
            overcomes(erosion, walk_coast(shelters, shore, column, row, resistance), resistance));
}
