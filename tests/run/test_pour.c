#include "support/support.h"

#include "model/population.h"
#include "run/insertion/stream.h"
#include "support/scenarios.h"

TEST(a_stream_keeps_its_order_and_no_grain_touches) {
    enum { COUNT = 600 };
    clv_model *model = model_of("grains: {source: sphere, size: [2 mm, 20 mm], count: 600}");
    clv_population population;
    clv_shape sphere;
    static clv_grain stream[COUNT];
    assert_succeeds(clv_population_draw(model, 1, &population, &error) && clv_shape_sphere(&sphere, &error));
    const clv_pour pour = {.grains = population.grains, .count = COUNT, .patch = {.radius = 0.05}};
    assert_succeeds(clv_line_up(&pour, &sphere, stream, &error));
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(stream[i].id == i && stream[i].size == population.grains[i].size);
        assert_below(hypot(stream[i].position.x, stream[i].position.y) + stream[i].size / 2,
                     pour.patch.radius);
        for (size_t j = 0; j < i; j++) {
            assert_true(stream[j].position.z <= stream[i].position.z);
            assert_below((stream[i].size + stream[j].size) / 2,
                         clv_distance(stream[i].position, stream[j].position));
        }
    }
    clv_shape_free(&sphere);
    clv_population_free(&population);
    clv_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stream_keeps_its_order_and_no_grain_touches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
