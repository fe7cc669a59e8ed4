#include "support/column.h"

#include "support/support.h"

void *stand_column(clv_ca_options options, double height) {
    void *engine = NULL;
    assert_succeeds((engine = clv_ca_engine.create(&(clv_world){.ca = options, .threads = 1}, &error)));
    clv_wall tube = {.id = TUBE_ID, .kind = CLV_WALL_TUBE, .axis = {0, 0, 1}, .radius = 1, .length = height};
    clv_action actions[] = {{.kind = CLV_ADD_WALL, .wall = {.kind = CLV_WALL_PLANE, .axis = {0, 0, 1}}},
                            {.kind = CLV_ADD_WALL, .wall = tube},
                            {.kind = CLV_ADD_BULK, .bulk = {.radius = 1, .height = height}}};
    for (size_t i = 0; i < 3; i++) {
        assert_succeeds(clv_ca_engine.apply(engine, &actions[i], &error));
    }
    return engine;
}

clv_snapshot view_column(const void *engine) {
    clv_snapshot snapshot = {0};
    assert_succeeds(clv_ca_engine.view_height(engine, &snapshot, &error));
    return snapshot;
}

clv_snapshot slumped_column(clv_ca_options options, double height) {
    void *engine = stand_column(options, height);
    clv_action release = {.kind = CLV_REMOVE_WALL, .wall_change.id = TUBE_ID};
    assert_succeeds(clv_ca_engine.apply(engine, &release, &error));
    assert_succeeds(clv_ca_engine.advance(engine, 1000000, &error));
    assert_true(clv_ca_engine.gauges(engine).stable);
    clv_snapshot snapshot = view_column(engine);
    clv_ca_engine.destroy(engine);
    return snapshot;
}

double volume_under(const clv_grid *grid) {
    long double sum = 0;
    for (size_t i = 0; i < grid->columns * grid->rows; i++) {
        assert_true(grid->heights[i] >= 0);
        sum += grid->heights[i];
    }
    return (double)sum * grid->cell * grid->cell;
}

void *engine_after(const clv_world *world, const clv_action *actions, size_t count) {
    void *engine = NULL;
    assert_succeeds((engine = clv_ca_engine.create(world, &error)));
    for (size_t i = 0; i < count; i++) {
        assert_succeeds(clv_ca_engine.apply(engine, &actions[i], &error));
    }
    return engine;
}

void *saved_and_loaded(void *engine, const clv_world *world) {
    clv_archive saved = {0}, opened = {0};
    void *loaded = engine_after(world, NULL, 0);
    assert_succeeds(clv_ca_engine.save(engine, &saved, &error) && clv_archive_seal(&saved, &error) &&
                    clv_archive_open(&saved.bytes, &opened, &error) &&
                    clv_ca_engine.load(loaded, &(clv_past){0}, &opened, &error));
    clv_archive_free(&saved);
    clv_archive_free(&opened);
    clv_ca_engine.destroy(engine);
    return loaded;
}
