/* What every row of the table of contact laws must satisfy, and how the other engines treat the laws. */
#include "support/support.h"

#include "engines/dem/laws/table.h"
#include "support/command.h"

typedef normal_response normal_force(const double *, const lane_coefficients *, const normal_contact *);

#define CALLABLE(number, name)                                                                               \
    static normal_response call_##name(const double *constants, const lane_coefficients *pair,               \
                                       const normal_contact *contact) {                                      \
        return normal_##name(constants, pair, contact);                                                      \
    }
DEM_CONTACT_LAWS(CALLABLE)

#define FORCE(number, name) [number] = call_##name,
static normal_force *const forces[] = {DEM_CONTACT_LAWS(FORCE)};

#define NAME(number, name) [number] = #name,
static const char *const names[] = {DEM_CONTACT_LAWS(NAME)};

/* Two spheres of 10 mm, at rest. */
static normal_response at_overlap(size_t law, double overlap) {
    static const double constants[CLV_LAW_CONSTANTS_MAX] = {1e4, 1, 1, 1};
    const lane_coefficients pair = {.normal_stiffness = 1e6};
    const normal_contact contact = {.overlap = overlap, .radius = 0.0025, .mass = 1e-3, .radius_sum = 0.01};
    return forces[law](constants, &pair, &contact);
}

TEST(the_rows_are_the_words_of_the_key) {
    const char *const *words = clv_keys[CLV_KEY_DEM_LAW].words;
    for (size_t law = 0; law < CLV_LAW_COUNT; law++) {
        assert_non_null(words[law]);
        assert_string_equal(words[law], names[law]);
    }
    assert_null(words[CLV_LAW_COUNT]);
}

TEST(each_law_stores_the_work_of_its_elastic_force) {
    for (size_t law = 0; law < CLV_LAW_COUNT; law++) {
        assert_true(at_overlap(law, 0).force == 0 && at_overlap(law, 0).energy == 0);
        for (int i = 1; i <= 10; i++) {
            double overlap = 1e-5 * i * i;
            double step = 1e-3 * overlap;
            double work = at_overlap(law, overlap + step).energy - at_overlap(law, overlap - step).energy;
            assert_near(work / (2 * step * at_overlap(law, overlap).elastic), 1, 1e-5);
        }
    }
}

TEST(the_other_engines_refuse_a_law_whose_grains_interpenetrate) {
    static const char *const engines[] = {"bullet", "ca"};
    scratch_file("spheres.yaml", "grains: {source: sphere, size: 30 mm, count: 20}\n");
    for (size_t i = 0; i < 2; i++) {
        const outcome *result = colluvia("run spheres.yaml --engine %s --set dem.law=ronkko", engines[i]);
        assert_int_equal(result->status, 2);
        assert_contains(result->messages.bytes, "dem.law: ronkko");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rows_are_the_words_of_the_key),
        cmocka_unit_test(each_law_stores_the_work_of_its_elastic_force),
        cmocka_unit_test(the_other_engines_refuse_a_law_whose_grains_interpenetrate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
