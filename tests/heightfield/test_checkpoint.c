/* An engine that is saved and loaded on the way ends with the bits of one that is not. */
#include "support/support.h"

#include "support/column.h"

static uint64_t hash_of(const void *engine) {
    clv_snapshot snapshot = view_column(engine);
    uint64_t hash = clv_snapshot_hash(&snapshot);
    clv_snapshot_free(&snapshot);
    return hash;
}

static void assert_resumes(const clv_world *world, const clv_action *actions, size_t count, size_t sweeps) {
    void *whole = engine_after(world, NULL, 0), *broken = engine_after(world, NULL, 0);
    for (size_t i = 0; i < count; i++) {
        broken = saved_and_loaded(broken, world);
        assert_succeeds(clv_ca_engine.apply(whole, &actions[i], &error) &&
                        clv_ca_engine.apply(broken, &actions[i], &error));
    }
    size_t breaks = 0;
    for (; !clv_ca_engine.gauges(whole).stable; breaks++) {
        broken = saved_and_loaded(broken, world);
        assert_false(clv_ca_engine.gauges(broken).stable);
        assert_succeeds(clv_ca_engine.advance(whole, sweeps, &error) &&
                        clv_ca_engine.advance(broken, sweeps, &error));
        assert_int_equal(hash_of(broken), hash_of(whole));
    }
    assert_true(breaks >= 3 && clv_ca_engine.gauges(broken).stable);
    clv_ca_engine.destroy(whole);
    clv_ca_engine.destroy(broken);
}

TEST(a_round_column_resumes) {
    const clv_action actions[] = {
        {CLV_ADD_WALL, .wall = {.id = TUBE_ID, .kind = CLV_WALL_TUBE, .axis.z = 1, .radius = 1}},
        {CLV_ADD_BULK, .bulk = {.radius = 1, .height = 0.1}},
        {CLV_REMOVE_WALL, .wall_change.id = TUBE_ID}};
    assert_resumes(&(clv_world){.ca = {.angle_deg = 30, .cells = 100}, .threads = 1}, actions, 3, 7);
    assert_resumes(&(clv_world){.ca = {.angle_deg = 30, .cells = 256, .coarse_to_fine = true}, .threads = 1},
                   actions, 3, 11);
}

TEST(a_channel_resumes) {
    const clv_action actions[] = {{CLV_ADD_WALL, .wall = {.kind = CLV_WALL_PLANE, .axis.x = 1}},
                                  {CLV_ADD_BULK, .bulk = {.length = 1, .width = 0.5, .height = 1}}};
    assert_resumes(
        &(clv_world){.ca = {.angle_deg = 30, .cells = 40}, .periodic_cell.length.y = 0.5, .threads = 1},
        actions, 2, 37);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_column_resumes),
        cmocka_unit_test(a_channel_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
