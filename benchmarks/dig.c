/* Digs small pits all over a level field, lets each slump to rest, and prints the time of one. */
#include <stdio.h>

#include "base/machine.h"
#include "base/memory.h"
#include "engines/heightfield/heightfield.h"

enum { PITS_A_SIDE = 14 };

static const double CELL = 0.1, THICKNESS = 2, WIDTH = 0.8, DEPTH = 0.5;

static bool lay_field(void *engine, size_t cells, clv_error *error) {
    clv_landscape field = {cells, cells, .cell = CELL,
                           .bed = clv_allocate(cells * cells, sizeof(double), error),
                           .loose = clv_allocate(cells * cells, sizeof(double), error)};
    for (size_t i = 0; field.loose && i < cells * cells; i++) {
        field.loose[i] = THICKNESS;
    }
    bool ok = field.bed && field.loose &&
              clv_ca_engine.apply(engine, &(clv_action){CLV_ADD_GROUND, .landscape = &field}, error) &&
              clv_ca_engine.advance(engine, 1, error);
    clv_landscape_free(&field);
    return ok;
}

/* Each pit is on fresh ground, so that the large field gains nothing from the cache. */
static bool dig_pits(void *engine, size_t cells, clv_error *error) {
    size_t pitch = cells / PITS_A_SIDE, margin = pitch / 2;
    bool ok = true;
    for (size_t pit = 0; ok && pit < (size_t)PITS_A_SIDE * PITS_A_SIDE; pit++) {
        size_t column = margin + pit % PITS_A_SIDE * pitch, row = margin + pit / PITS_A_SIDE * pitch;
        const clv_vec3 place = {(double)column * CELL, (double)row * CELL, 0};
        const clv_earthwork dig = {CLV_TOOL_DIG, &place, 1, WIDTH, INFINITY, -DEPTH, .from_surface = true};
        ok = clv_ca_engine.apply(engine, &(clv_action){CLV_WORK_GROUND, .work = dig}, error);
        while (ok && !clv_ca_engine.gauges(engine).stable) {
            ok = clv_ca_engine.advance(engine, 1, error);
        }
    }
    return ok;
}

int main(int argc, char **argv) {
    long cells = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (cells < 512 || cells > 8192) {
        fprintf(stderr, "usage: bench_dig CELLS (512 to 8192)\n");
        return 2;
    }
    const clv_world world = {.ca.angle_deg = 30, .threads = 1};
    clv_error error;
    void *engine = clv_ca_engine.create(&world, &error);
    bool ok = engine && lay_field(engine, (size_t)cells, &error);
    double start = clv_wall_seconds();
    ok = ok && dig_pits(engine, (size_t)cells, &error);
    if (ok) {
        printf("seconds %.6g cut_m3 %.12g\n", (clv_wall_seconds() - start) / (PITS_A_SIDE * PITS_A_SIDE),
               clv_ca_engine.gauges(engine).own[CLV_VOLUME_CUT]);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    clv_ca_engine.destroy(engine);
    return !ok;
}
