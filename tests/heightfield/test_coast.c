/* The code that follows the coast, against the rule as it is written, over the whole grid. */
#include "support/support.h"

#include <string.h>

#include "base/memory.h"
#include "engines/coast/coast.h"

/* No multiple of a word of marks or of a tile. */
enum { COLUMNS = 75, ROWS = 43, CELLS = COLUMNS * ROWS, RADIUS_MAX = 37 };

static uint8_t kinds[CELLS];
static double resistances[CELLS];
static clv_coast_plan plan = {COLUMNS, ROWS, .cell = 1, .kinds = kinds, .resistance = resistances};
static const clv_engine_type *const type = &clv_coast_engine;

/* A rugged map has ponds, fixed ground and gaps strewn over it. */
static void lay_out(uint64_t seed, bool rugged, bool periodic) {
    clv_random random = clv_random_stream(seed, "test", 0);
    plan.periodic = periodic;
    for (int cell = 0; cell < CELLS; cell++) {
        uint64_t draw = clv_random_below(&random, 100);
        kinds[cell] = cell < COLUMNS ? CLV_SEA : rugged && draw <= CLV_UNMAPPED ? (uint8_t)draw : CLV_LAND;
        resistances[cell] = clv_random_between(&random, 0, 1);
    }
}

static uint8_t plain[CELLS];

static int kind_at(int x, int y) {
    x = plan.periodic ? (x + COLUMNS) % COLUMNS : x;
    return x < 0 || x >= COLUMNS || y < 0 || y >= ROWS ? CLV_UNMAPPED : plain[y * COLUMNS + x];
}

static int wet_sides(int x, int y) {
    return kind_at(x, y) != CLV_LAND ? 0
                                     : (kind_at(x - 1, y) == CLV_SEA) + (kind_at(x + 1, y) == CLV_SEA) +
                                           (kind_at(x, y - 1) == CLV_SEA) + (kind_at(x, y + 1) == CLV_SEA);
}

static int whole_length(void) {
    int length = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        length += wet_sides(cell % COLUMNS, cell / COLUMNS) > 0;
    }
    return length;
}

typedef struct disc {
    int x, y, radius;
    bool seen[2 * RADIUS_MAX + 1][2 * RADIUS_MAX + 1];
} disc;

static bool is_new_coast(disc *near, int dx, int dy) {
    if (dx * dx + dy * dy > near->radius * near->radius || near->seen[dy + RADIUS_MAX][dx + RADIUS_MAX]) {
        return false;
    }
    near->seen[dy + RADIUS_MAX][dx + RADIUS_MAX] = true;
    return wet_sides(near->x + dx, near->y + dy) > 0;
}

static int joined_length(disc *near, int dx, int dy) { // NOLINT(misc-no-recursion)
    if (!is_new_coast(near, dx, dy)) {
        return 0;
    }
    int length = 1, x = near->x + dx, y = near->y + dy;
    for (int i = -1; i <= 1; i++) {
        for (int j = -1; j <= 1; j++) {
            if (kind_at(x + i, y) == CLV_LAND || kind_at(x, y + j) == CLV_LAND) {
                length += joined_length(near, dx + i, dy + j);
            }
        }
    }
    return length;
}

static int local_length(const clv_erosion *erosion, int x, int y) {
    disc near = {x, y, .radius = erosion->radius};
    if (erosion->shelter == CLV_SHELTER_DISTANCE) {
        return joined_length(&near, 0, 0);
    }
    int length = 0;
    for (int dy = -near.radius; dy <= near.radius; dy++) {
        for (int dx = -near.radius; dx <= near.radius; dx++) {
            length += is_new_coast(&near, dx, dy);
        }
    }
    return length;
}

static int plain_sweep(const clv_erosion *erosion, int first_length) {
    static uint8_t next[CELLS];
    int eroded = 0, length = whole_length();
    for (int cell = 0; cell < CELLS; cell++) {
        int x = cell % COLUMNS, y = cell / COLUMNS, sides = wet_sides(x, y);
        double ratio = erosion->radius > 0 && sides > 0
                           ? local_length(erosion, x, y) / (2.0 * erosion->radius + 1)
                           : (double)length / first_length;
        bool eroded_cells =
            sides > 0 && pow(resistances[cell], sides) < erosion->force / (1 + erosion->damping * ratio);
        next[cell] = eroded_cells ? CLV_SEA : plain[cell];
        eroded += eroded_cells;
    }
    memcpy(plain, next, sizeof plain);
    return eroded;
}

static clv_coast *create(void) {
    clv_coast *coast = NULL;
    assert_succeeds(coast = type->create(&(clv_world){.coast = &plan}, &error));
    return coast;
}

static void set_waves(clv_coast *coast, clv_erosion erosion) {
    assert_succeeds(type->apply(coast, &(clv_action){CLV_SET_EROSION, .erosion = erosion}, &error));
}

static clv_coast *save_and_load(clv_coast *coast) {
    clv_archive out = {0}, in = {0};
    clv_coast *loaded = create();
    assert_succeeds(type->save(coast, &out, &error) && clv_archive_seal(&out, &error) &&
                    clv_archive_open(&out.bytes, &in, &error) && type->load(loaded, NULL, &in, &error));
    clv_archive_free(&out);
    clv_archive_free(&in);
    type->destroy(coast);
    return loaded;
}

static void assert_is_plain(const clv_coast *coast) {
    clv_snapshot seen = {0};
    assert_succeeds(type->view_height(coast, &seen, &error));
    for (int cell = 0; cell < CELLS; cell++) {
        double height = seen.surface.heights[cell];
        assert_int_equal(isnan(height) ? CLV_UNMAPPED : (int)height, plain[cell]);
    }
    assert_int_equal(coast->shore.count, whole_length());
    clv_snapshot_free(&seen);
}

/* A storm follows the first waves. A twin is saved and loaded after every sweep. */
static void follow_plain_rule(clv_erosion erosion) {
    memcpy(plain, kinds, sizeof plain);
    int first_length = whole_length();
    clv_coast *coast = create(), *twin = create();
    for (int stage = 0; stage < 2; stage++) {
        set_waves(coast, erosion);
        set_waves(twin, erosion);
        for (int eroded = 1; eroded > 0;) {
            eroded = plain_sweep(&erosion, first_length);
            assert_succeeds(type->advance(coast, 1, &error) && type->advance(twin, 1, &error));
            twin = save_and_load(twin);
            assert_is_plain(coast);
            assert_int_equal(type->gauges(coast).stable, eroded == 0);
        }
        erosion.force *= 1.1;
    }
    assert_true(coast->eroded_count > COLUMNS && coast->shore.land_count > 0);
    assert_is_plain(twin);
    assert_int_equal(twin->avalanche_count, coast->avalanche_count);
    assert_memory_equal(twin->eroded_cells, coast->eroded_cells,
                        coast->eroded_count * sizeof *coast->eroded_cells);
    type->destroy(coast);
    type->destroy(twin);
}

TEST(every_method_follows_the_plain_rule_sweep_by_sweep) {
    static const clv_erosion waves[] = {{0.6, 0.1, CLV_SHELTER_GLOBAL, 0, CELLS},
                                        {0.6, 0.3, CLV_SHELTER_COUNTING, 1, CELLS},
                                        {0.6, 0.2, CLV_SHELTER_COUNTING, 7, CELLS},
                                        {0.6, 0.2, CLV_SHELTER_COUNTING, RADIUS_MAX, CELLS},
                                        {0.6, 0.3, CLV_SHELTER_DISTANCE, 2, CELLS},
                                        {0.6, 0.2, CLV_SHELTER_DISTANCE, 8, CELLS},
                                        {0.6, 0.3, CLV_SHELTER_DISTANCE, RADIUS_MAX, CELLS}};
    for (size_t i = 0; i < CLV_COUNT_OF(waves); i++) {
        for (uint64_t map = 0; map < 4; map++) {
            lay_out(4 * i + map, map % 2, map / 2);
            follow_plain_rule(waves[i]);
        }
    }
}

/* Two veins of soft rock run inland from the sea, through rock that no wave moves. */
static void lay_out_veins(int short_vein, int long_vein) {
    lay_out(0, false, true);
    for (int cell = 0; cell < CELLS; cell++) {
        int x = cell % COLUMNS, y = cell / COLUMNS;
        resistances[cell] = (x == 10 && y <= short_vein) || (x == 20 && y <= long_vein) ? 0 : 1;
    }
}

TEST(each_vein_is_one_avalanche_even_across_a_spent_budget) {
    lay_out_veins(3, 11);
    clv_coast *coast = create();
    set_waves(coast, (clv_erosion){0.5, .budget = 5});
    assert_succeeds(type->advance(coast, 100, &error));
    assert_int_equal(coast->phase, CLV_COAST_OUT_OF_SWEEPS);
    assert_int_equal(coast->eroded_count, 3 + 5);
    set_waves(coast, (clv_erosion){0.5, .budget = 100});
    assert_succeeds(type->advance(coast, 100, &error));
    assert_int_equal(coast->avalanche_count, 2);
    assert_int_equal(coast->avalanches[0], 3);
    assert_int_equal(coast->avalanches[1], 11);
    type->destroy(coast);
}

TEST(a_checkpoint_of_other_land_is_refused) {
    lay_out_veins(3, 11);
    clv_coast *coast = create();
    set_waves(coast, (clv_erosion){0.5, .budget = 100});
    kinds[COLUMNS + 10] = CLV_FIXED_GROUND;
    clv_coast *other = create();
    clv_archive out = {0}, in = {0};
    assert_succeeds(type->advance(coast, 100, &error) && type->save(coast, &out, &error) &&
                    clv_archive_seal(&out, &error) && clv_archive_open(&out.bytes, &in, &error));
    assert_refuses(type->load(other, NULL, &in, &error), "erosion away from the coast");
    clv_archive_free(&in);
    clv_archive_free(&out);
    type->destroy(coast);
    type->destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_follows_the_plain_rule_sweep_by_sweep),
        cmocka_unit_test(each_vein_is_one_avalanche_even_across_a_spent_budget),
        cmocka_unit_test(a_checkpoint_of_other_land_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
