/* Reads what a calibration is to find, and where. */
#include "study/calibrate/calibration.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { TEXT_SIZE = 96 };

static clv_dimension dimension_of_field(const char *field) {
    return clv_ends_with(field, "_deg") ? CLV_ANGLE : clv_ends_with(field, "_m") ? CLV_LENGTH : CLV_PLAIN;
}

/* The unit that follows a number, or else `otherwise`. */
static const char *unit_of(const char *quantity, const char *otherwise) {
    double number;
    clv_dimension dimension;
    const char *rest = NULL;
    bool has_number = clv_read_decimal(quantity + strspn(quantity, " "), &number, &rest);
    const char *unit = has_number ? clv_unit_at(rest + strspn(rest, " "), &dimension) : NULL;
    return unit ? unit : otherwise;
}

/* In "240 ± 5 mm" the unit is that of both numbers. */
static bool read_with_uncertainty(const char *value, const char *spread, clv_dimension dimension,
                                  clv_goal *goal, clv_error *error) {
    const char *base = clv_base_unit(dimension);
    return (!spread ||
            clv_read_quantity(spread, dimension, unit_of(value, base), &goal->target_ci95, error)) &&
           clv_read_quantity(value, dimension, spread ? unit_of(spread, base) : base, &goal->target, error) &&
           (goal->target_ci95 >= 0 || clv_refuse(error, "an uncertainty cannot be negative"));
}

static bool read_target(const char *text, clv_calibration *calibration, clv_error *error) {
    static const char *const signs[] = {"±", "+/-", "+-"};
    const char *equals = strchr(text, '=');
    size_t field_length = strcspn(text, "= ");
    if (equals && strchr(equals + 1, '=')) {
        return clv_refuse(error, "'%s' is several targets; a calibration fits one key to one target", text);
    }
    if (!equals || text + field_length + strspn(text + field_length, " ") != equals ||
        strlen(equals) >= TEXT_SIZE) {
        return clv_refuse(error, "'%s' is not FIELD=VALUE, such as angle_deg=24 or runout_m=0.31+-0.01",
                          text);
    }
    snprintf(calibration->field, sizeof calibration->field, "%.*s", (int)field_length, text);
    char value[TEXT_SIZE];
    snprintf(value, sizeof value, "%s", equals + 1);
    const char *spread = NULL;
    for (size_t i = 0; i < CLV_COUNT_OF(signs) && !spread; i++) {
        char *sign = strstr(value, signs[i]);
        if (sign) {
            spread = sign + strlen(signs[i]);
            while (sign > value && sign[-1] == ' ') {
                sign--;
            }
            *sign = '\0';
        }
    }
    return read_with_uncertainty(value, spread, dimension_of_field(calibration->field), &calibration->goal,
                                 error);
}

static bool read_value_of_key(const char *key, const char *text, double *number, clv_error *error) {
    const char *unit = NULL;
    text += strspn(text, " ");
    if (!clv_point_number(key, text, number, &unit)) {
        return clv_refuse(error, "'%s' is not a number that %s can take", text, key);
    }
    /* The values tried are bare numbers, and in a formula 5 % is 0.05. */
    *number /= strcmp(unit, clv_base_unit(CLV_PERCENT)) == 0 ? 100 : 1;
    return true;
}

/* The scenario's own checks say what is wrong with an end. */
static bool read_range(const char *key, const char *text, const clv_settings *settings, clv_goal *goal,
                       clv_error *error) {
    clv_points ends = {0};
    clv_text variation = {0};
    clv_text_printf(&variation, "%s=%s", key, text);
    bool ok = clv_text_check(&variation, error) && clv_points_vary(&ends, variation.bytes, error) &&
              (ends.count == 2 || clv_refuse(error, "'%s' is not LOW,HIGH", text)) &&
              clv_points_check(&ends, settings, error) &&
              read_value_of_key(key, clv_point_value(&ends, 0, 0), &goal->low, error) &&
              read_value_of_key(key, clv_point_value(&ends, 1, 0), &goal->high, error);
    clv_text_free(&variation);
    clv_points_free(&ends);
    return ok;
}

/* To the search, 0 stands for its default. */
static bool read_tolerance(const char *key, const char *text, clv_goal *goal, clv_error *error) {
    return read_value_of_key(key, text, &goal->tolerance, error) &&
           (goal->tolerance > 0 || clv_refuse(error, "it must be positive, not %g", goal->tolerance));
}

static bool check_key(const char *key, const clv_settings *settings, clv_error *error) {
    const clv_parameter *parameter = clv_key_named(key);
    if (parameter) {
        return clv_is_numeric(parameter) || clv_refuse(error, "%s is not a number", key);
    }
    if (strchr(key, ',')) {
        return clv_refuse(error, "'%s' is several keys; a calibration fits one key to one target", key);
    }
    clv_settings *copy = clv_settings_copy(settings, error);
    bool ok = copy && clv_settings_set(copy, key, "1", 0, error);
    clv_settings_destroy(copy);
    return ok;
}

bool clv_read_calibration_options(const clv_calibration_options *given, const clv_settings *settings,
                                  clv_calibration *calibration, clv_error *error) {
    static const struct {
        const char *ending, *range, *tolerance;
    } usual[] = {{"rolling_friction", "0,0.5", "0.05"},
                 {".friction", "0.05,1", "0.1"},
                 {"ca.angle", "5,60", "0.1"},
                 {"", NULL, NULL}};
    size_t kind = 0;
    while (!clv_ends_with(given->key, usual[kind].ending)) {
        kind++;
    }
    const char *range = given->range ? given->range : usual[kind].range;
    const char *tolerance = given->tolerance ? given->tolerance : given->range ? NULL : usual[kind].tolerance;
    clv_goal *goal = &calibration->goal;
    calibration->key = given->key;
    goal->whole = clv_key_named(given->key) && clv_key_named(given->key)->type == CLV_INTEGER;
    return (check_key(given->key, settings, error) || clv_fail_at(error, "--fit: ")) &&
           (read_target(given->target, calibration, error) || clv_fail_at(error, "--target: ")) &&
           (range || clv_refuse(error, "%s has no usual range; give --range LOW,HIGH", given->key)) &&
           (read_range(given->key, range, settings, goal, error) || clv_fail_at(error, "--range: ")) &&
           (!tolerance || read_tolerance(given->key, tolerance, goal, error) ||
            clv_fail_at(error, "--tolerance: "));
}
