/* The grid of the isotropic automaton, cut into tiles so that a sweep costs only the part that moves.
 *
 * A sweep has two halves (tile_rule.h). `assess` finds each cell's mobility from its eight neighbours, and
 * `move` writes the new heights into a second buffer. Neither reads what it writes, so tiles may run in any
 * order and on any number of threads with the same result.
 *
 * A cell's next height depends on the heights within two cells of it. So a tile sleeps while neither it nor
 * any of the eight round it changed in the last sweep, and skipping it alters no bit: its mobility is still
 * right, and both height buffers hold the same values there. The grid is padded to whole tiles and has a rim
 * of bare floor, so the kernels need no test for an edge.
 *
 * The rule has the symmetries of a square, to the last bit. Where the heights have them too, as a round
 * column's do, the field is folded: only the tiles that meet the octant from east to north-east are swept,
 * and after each half of a sweep the cells that border on them are copied from their mirror images. */
#include "engines/heightfield/field.h"

#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/thread_pool.h"

/* With fewer, waking a thread costs more than it saves. */
enum { FEWEST_TILES_A_THREAD = 64 };

static const clv_tile_kernels *choose_kernels(void) {
#ifdef CLV_HAVE_AVX2
    if (clv_use_avx2()) {
        return &clv_tile_avx2;
    }
#endif
    return &clv_tile_portable;
}

bool clv_tiled_field_create(int cells, clv_slope_limits limits, int threads, clv_tiled_field *field,
                            clv_error *error) {
    size_t tile_columns = ((size_t)cells + CLV_TILE_COLUMNS - 1) / CLV_TILE_COLUMNS;
    size_t tile_rows = ((size_t)cells + CLV_TILE_ROWS - 1) / CLV_TILE_ROWS;
    *field = (clv_tiled_field){.cells = cells,
                               .limits = limits,
                               .stride = (ptrdiff_t)(tile_columns + 2) * CLV_TILE_COLUMNS,
                               .tile_stride = tile_columns + 2,
                               .tile_count = (tile_columns + 2) * (tile_rows + 2),
                               .kernels = choose_kernels(),
                               .threads = threads};
    size_t padded = (size_t)field->stride * (tile_rows * CLV_TILE_ROWS + 2);
    field->heights = clv_allocate_aligned(padded, sizeof *field->heights, error);
    field->next = clv_allocate_aligned(padded, sizeof *field->next, error);
    field->mobility = clv_allocate_aligned(padded, sizeof *field->mobility, error);
    field->changed = clv_allocate(field->tile_count, sizeof *field->changed, error);
    field->steep = clv_allocate(field->tile_count, sizeof *field->steep, error);
    field->awake = clv_allocate(field->tile_count, sizeof *field->awake, error);
    if (field->heights && field->next && field->mobility && field->changed && field->steep && field->awake) {
        return true;
    }
    clv_tiled_field_free(field);
    return false;
}

void clv_tiled_field_free(clv_tiled_field *field) {
    free(field->heights);
    free(field->next);
    free(field->mobility);
    free(field->changed);
    free(field->steep);
    free(field->awake);
    *field = (clv_tiled_field){0};
}

static ptrdiff_t first_cell(const clv_tiled_field *field, uint32_t tile) {
    uint32_t tile_stride = (uint32_t)field->tile_stride;
    ptrdiff_t row = (ptrdiff_t)(tile / tile_stride - 1) * CLV_TILE_ROWS + 1;
    return row * field->stride + (ptrdiff_t)(tile % tile_stride) * CLV_TILE_COLUMNS;
}

/* Each thread gets one band of tiles, so that they share few cache lines. */
static void for_awake(clv_tiled_field *field, clv_range_task *task) {
    size_t most = field->awake_count / FEWEST_TILES_A_THREAD + 1;
    size_t threads = (size_t)field->threads < most ? (size_t)field->threads : most;
    clv_parallel_for(field->awake_count, field->awake_count / threads + 1, (int)threads, task, field);
}

/* Where the swept tiles begin in a row of cells. A row that has none begins past its end. */
static int first_swept_column(const clv_tiled_field *field, int row) {
    if (!field->folded) {
        return 0;
    }
    int axis = field->cells / 2, south = row - row % CLV_TILE_ROWS;
    int west = south > axis ? south : axis;
    return south + CLV_TILE_ROWS <= axis ? field->cells : west - west % CLV_TILE_COLUMNS;
}

static ptrdiff_t image_of(const clv_tiled_field *field, int column, int row) {
    int axis = field->cells / 2;
    clv_octant_cell image = clv_fold_to_octant(column - axis, row - axis);
    return clv_tiled_field_index(field, axis + image.east, axis + image.north);
}

static void mirror_border(const clv_tiled_field *field, bool of_mobility) {
    const int axis = field->cells / 2, south = axis - axis % CLV_TILE_ROWS;
    for (int row = south > 0 ? south - 1 : 0; field->folded && row < field->cells; row++) {
        int beside = first_swept_column(field, row > south ? row - 1 : south);
        int end = first_swept_column(field, row);
        for (int column = beside > 0 ? beside - 1 : 0; column < end; column++) {
            ptrdiff_t cell = clv_tiled_field_index(field, column, row), image = image_of(field, column, row);
            if (of_mobility) {
                field->mobility[cell] = field->mobility[image];
            } else {
                field->heights[cell] = field->heights[image];
            }
        }
    }
}

static bool is_symmetric(const clv_tiled_field *field) {
    for (int row = 0; row < field->cells; row++) {
        for (int column = 0; column < field->cells; column++) {
            if (*clv_tiled_field_cell(field, column, row) != field->heights[image_of(field, column, row)]) {
                return false;
            }
        }
    }
    return true;
}

void clv_tiled_field_unfold(clv_tiled_field *field) {
    for (int row = 0; field->folded && row < field->cells; row++) {
        for (int column = 0, end = first_swept_column(field, row); column < end; column++) {
            *clv_tiled_field_cell(field, column, row) = field->heights[image_of(field, column, row)];
        }
    }
}

/* Such a tile never sleeps, since the images of its cells may lie beyond the tiles round it. */
static bool lies_across_fold(const clv_tiled_field *field, int west, int south) {
    return field->folded && (south < field->cells / 2 || west < south + CLV_TILE_ROWS - 1);
}

static uint8_t changed_beside(const uint8_t *flag) {
    return flag[-1] | flag[0] | flag[1];
}

static void list_awake(clv_tiled_field *field, bool everything) {
    size_t stride = field->tile_stride;
    size_t count = 0;
    for (int south = 0; south < field->cells; south += CLV_TILE_ROWS) {
        size_t row_start = (size_t)(south / CLV_TILE_ROWS + 1) * stride + 1;
        for (int west = first_swept_column(field, south); west < field->cells; west += CLV_TILE_COLUMNS) {
            size_t tile = row_start + (size_t)(west / CLV_TILE_COLUMNS);
            const uint8_t *flag = &field->changed[tile];
            if (everything || *flag || lies_across_fold(field, west, south) ||
                changed_beside(flag - stride) || changed_beside(flag) || changed_beside(flag + stride)) {
                field->awake[count++] = (uint32_t)tile;
            }
        }
    }
    field->awake_count = count;
}

static void assess_tiles(void *context, size_t first, size_t end, int thread) {
    const clv_tiled_field *field = context;
    (void)thread;
    for (size_t i = first; i < end; i++) {
        uint32_t tile = field->awake[i];
        ptrdiff_t cell = first_cell(field, tile);
        field->steep[tile] = field->kernels->assess(&field->heights[cell], &field->mobility[cell],
                                                    field->stride, field->limits);
    }
}

static void assess_awake(clv_tiled_field *field) {
    for_awake(field, assess_tiles);
    mirror_border(field, true);
    field->at_rest = !memchr(field->steep, true, field->tile_count);
}

static void move_tiles(void *context, size_t first, size_t end, int thread) {
    const clv_tiled_field *field = context;
    (void)thread;
    for (size_t i = first; i < end; i++) {
        uint32_t tile = field->awake[i];
        ptrdiff_t cell = first_cell(field, tile);
        field->changed[tile] = field->kernels->move(&field->heights[cell], &field->mobility[cell],
                                                    &field->next[cell], field->stride);
    }
}

static void move_awake(clv_tiled_field *field) {
    for_awake(field, move_tiles);
    int32_t *old = field->heights;
    field->heights = field->next;
    field->next = old;
    mirror_border(field, false);
}

void clv_tiled_field_wake(clv_tiled_field *field) {
    field->folded = is_symmetric(field);
    list_awake(field, true);
    assess_awake(field);
}

void clv_tiled_field_sweep(clv_tiled_field *field) {
    move_awake(field);
    list_awake(field, false);
    assess_awake(field);
    if (field->at_rest) {
        clv_tiled_field_unfold(field);
    }
}

int64_t clv_tiled_field_total(const clv_tiled_field *field) {
    int64_t total = 0;
    for (int row = 0; row < field->cells; row++) {
        for (int column = 0; column < field->cells; column++) {
            total += *clv_tiled_field_cell(field, column, row);
        }
    }
    return total;
}

/* The image of the western edge, since an odd number of cells leaves a spare column in the east. */
static bool octant_touches_edge(const clv_tiled_field *field) {
    int axis = field->cells / 2;
    for (int row = axis; row < 2 * axis; row++) {
        if (*clv_tiled_field_cell(field, 2 * axis - 1, row)) {
            return true;
        }
    }
    return false;
}

bool clv_tiled_field_touches_edge(const clv_tiled_field *field) {
    if (field->folded) {
        return octant_touches_edge(field);
    }
    int last = field->cells - 1;
    for (int i = 0; i <= last; i++) {
        if (*clv_tiled_field_cell(field, i, 0) || *clv_tiled_field_cell(field, i, last) ||
            *clv_tiled_field_cell(field, 0, i) || *clv_tiled_field_cell(field, last, i)) {
            return true;
        }
    }
    return false;
}
