#include "measure/heap_steps.h"

#include "base/memory.h"

/* A breadth-first search whose queue is never emptied, so that each patch stays in it as one span. */
typedef struct search {
    const clv_grid *grid;
    bool *seen;
    size_t *queue;
    size_t length;
} search;

typedef struct span {
    size_t first, end;
    double volume;
} span;

static void visit(search *s, size_t cell) {
    if (!s->seen[cell] && s->grid->heights[cell] > 0) {
        s->seen[cell] = true;
        s->queue[s->length++] = cell;
    }
}

static void visit_neighbours(search *s, size_t cell) {
    size_t columns = s->grid->columns;
    size_t row = cell / columns;
    size_t column = cell % columns;
    for (size_t j = row ? row - 1 : 0; j <= row + 1 && j < s->grid->rows; j++) {
        for (size_t i = column ? column - 1 : 0; i <= column + 1 && i < columns; i++) {
            visit(s, j * columns + i);
        }
    }
}

static span flood(search *s, size_t start) {
    span patch = {.first = s->length, .end = s->length};
    visit(s, start);
    for (; patch.end < s->length; patch.end++) {
        patch.volume += s->grid->heights[s->queue[patch.end]];
        visit_neighbours(s, s->queue[patch.end]);
    }
    return patch;
}

static void copy_largest(search *s, clv_grid *patch) {
    span largest = {0};
    for (size_t cell = 0; cell < patch->columns * patch->rows; cell++) {
        if (s->grid->heights[cell] > 0) {
            span next = flood(s, cell);
            largest = next.volume > largest.volume ? next : largest;
        }
    }
    for (size_t i = largest.first; i < largest.end; i++) {
        patch->heights[s->queue[i]] = s->grid->heights[s->queue[i]];
    }
}

bool clv_largest_patch(const clv_grid *grid, clv_grid *patch, clv_error *error) {
    size_t cells = grid->columns * grid->rows;
    bool *seen = clv_allocate(cells, sizeof *seen, error);
    size_t *queue = clv_allocate(cells, sizeof *queue, error);
    *patch = *grid;
    patch->heights = NULL;
    bool ok = seen && queue && clv_grid_allocate(patch, error);
    if (ok) {
        copy_largest(&(search){.grid = grid, .seen = seen, .queue = queue}, patch);
    }
    free(seen);
    free(queue);
    return ok;
}
