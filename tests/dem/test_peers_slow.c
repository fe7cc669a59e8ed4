/* The collapse of 20,000 spheres against the same collapse in LIGGGHTS. */
#include <string.h>

#include "base/memory.h"
#include "base/table.h"
#include "support/dem_rig.h"

static double number_at(const clv_table *table, size_t row, int column) {
    return strtod(clv_table_cell(table, row, column), NULL);
}

static void add_packing(dem_rig *rig) {
    const char *path = SOURCE_DIR "/benchmarks/peers/packing.csv";
    clv_table table = {0};
    assert_succeeds(clv_table_read(path, "radius", "x,y,z,radius", &table, &error));
    clv_grain *grains = NULL;
    assert_succeeds(grains = clv_allocate(table.row_count, sizeof *grains, &error));
    for (size_t i = 0; i < table.row_count; i++) {
        clv_vec3 place = {number_at(&table, i, 0), number_at(&table, i, 1), number_at(&table, i, 2)};
        grains[i] = rig_grain(rig, 2 * number_at(&table, i, 3), place);
    }
    rig_add(rig, grains, table.row_count);
    free(grains);
    clv_table_free(&table);
}

static void check_state(const dem_rig *rig, double kinetic_energy, double mean_height) {
    double mass = 0;
    double moment = 0;
    double energy = 0;
    for (size_t i = 0; i < rig->view.grain_count; i++) {
        const clv_grain *grain = &rig->view.grains[i];
        mass += grain->mass;
        moment += grain->mass * grain->position.z;
        energy += grain->mass * clv_dot(grain->velocity, grain->velocity) / 2;
    }
    assert_relative(moment / mass, mean_height, 0.03);
    assert_relative(energy, kinetic_energy, 0.08);
}

TEST(spheres_follow_liggghts) {
    enum { PEER, TIME, KINETIC_ENERGY, MEAN_HEIGHT = 4 };
    dem_rig rig;
    rig_describe(&rig, rig_soft_sand, 0.005, 2);
    rig.world.size_min = 0.004;
    rig.world.size_max = 0.006;
    rig.world.gravity.z = -9.81;
    rig.world.dt = 0.05 / 1400;
    rig_start(&rig);
    rig_add_floor(&rig);
    add_packing(&rig);

    const char *path = SOURCE_DIR "/benchmarks/peers/reference.csv";
    clv_table table = {0};
    assert_succeeds(clv_table_read(path, "peer", "peer,time_s", &table, &error));
    double time = 0;
    for (size_t i = 0; i < table.row_count; i++) {
        if (strcmp(clv_table_cell(&table, i, PEER), "liggghts") == 0) {
            rig_run(&rig, number_at(&table, i, TIME) - time);
            time = number_at(&table, i, TIME);
            check_state(&rig, number_at(&table, i, KINETIC_ENERGY), number_at(&table, i, MEAN_HEIGHT));
        }
    }
    assert_near(time, 0.4, 1e-9);
    clv_table_free(&table);
    rig_free(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spheres_follow_liggghts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
