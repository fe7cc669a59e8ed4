#include "support/support.h"

#include <float.h>
#include <stdio.h>

#include "base/base64.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#define assert_prints_as_printf(...)                                                                         \
    do {                                                                                                     \
        char expected[1024];                                                                                 \
        clv_text text = {0};                                                                                 \
        snprintf(expected, sizeof expected, __VA_ARGS__);                                                    \
        clv_text_printf(&text, __VA_ARGS__);                                                                 \
        assert_string_equal(clv_text_string(&text), expected);                                               \
        assert_int_equal(text.length, strlen(expected));                                                     \
        clv_text_free(&text);                                                                                \
    } while (0)

static void check_number(double number) {
    for (int digits = 0; digits <= 18; digits++) {
        assert_prints_as_printf("%.*g", digits, number);
        assert_prints_as_printf("%.*f", digits, -number);
    }
}

TEST(numbers_at_the_limits_print_as_printf_does) {
    const double numbers[] = {0, -0.0, INFINITY, -INFINITY, NAN, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 0x1p53};
    for (size_t i = 0; i < CLV_COUNT_OF(numbers); i++) {
        check_number(numbers[i]);
    }
    for (int power = -120; power <= 70; power++) {
        check_number(ldexp(1, power));
        check_number(nextafter(ldexp(1, power), 0));
    }
}

TEST(ties_and_carries_round_as_printf_does) {
    for (int i = 1; i < 700; i++) {
        check_number(i / 64.0);
    }
    for (int power = -35; power <= 20; power++) {
        for (int nines = 0; nines <= 17; nines++) {
            const double number = pow(10, power) * (1 - 5 * pow(10, -1 - nines));
            check_number(nextafter(number, 0));
            check_number(number);
            check_number(nextafter(number, INFINITY));
        }
    }
}

TEST(random_numbers_print_as_printf_does) {
    clv_random random = clv_random_stream(1, "test", 0);
    for (int i = 0; i < 5000; i++) {
        check_number(clv_random_normal(&random) * pow(10, clv_random_between(&random, -35, 20)));
    }
}

TEST(formats_print_as_printf_does) {
    assert_prints_as_printf("%d,%d,%u,%zu,%lu %c%s|%s", INT32_MIN, 0, UINT32_MAX, SIZE_MAX, 10UL, 'a', "bc",
                            "");
    assert_prints_as_printf("a text that is longer than the room which one conversion needs: %g %f", 0.1,
                            0.1);
    assert_prints_as_printf("%s %.1f%% %5d %.2s %06X %ld %e", "plain at first", 1.25, 3, "abc", 255U, -1L,
                            1.0);
}

TEST(base_64_is_that_of_rfc_4648) {
    const char *const expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t i = 0; i < CLV_COUNT_OF(expected); i++) {
        clv_text text = {0};
        clv_append_base64(&text, "foobar", i);
        assert_string_equal(clv_text_string(&text), expected[i]);
        clv_text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_at_the_limits_print_as_printf_does),
        cmocka_unit_test(ties_and_carries_round_as_printf_does),
        cmocka_unit_test(random_numbers_print_as_printf_does),
        cmocka_unit_test(formats_print_as_printf_does),
        cmocka_unit_test(base_64_is_that_of_rfc_4648),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
