#include "model/points.h"

#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/number.h"

size_t clv_points_find_key(const clv_points *points, const char *key) {
    size_t place = 0;
    while (place < points->keys.count && strcmp(points->keys.items[place], key) != 0) {
        place++;
    }
    return place;
}

bool clv_points_add_key(clv_points *points, const char *key, clv_error *error) {
    if (strcmp(key, clv_keys[CLV_KEY_SEED].name) == 0) {
        return clv_refuse(error, "seeds are varied by --seeds N, which gives their means and intervals");
    }
    size_t before = points->keys.count;
    clv_notes_add(&points->keys, "%s", key);
    if (points->keys.incomplete) {
        return clv_out_of_memory(error);
    }
    return points->keys.count > before || clv_refuse(error, "%s is varied twice", key);
}

bool clv_points_add(clv_points *points, const char *const *values, clv_error *error) {
    size_t width = points->keys.count, first = points->count * width;
    if (points->count == CLV_POINTS_MAX) {
        return clv_refuse(error, "a sweep has at most %d combinations", CLV_POINTS_MAX);
    }
    if (!CLV_RESERVE(points->values, points->capacity, first + width, error)) {
        return false;
    }
    points->count++;
    bool ok = true;
    for (size_t i = 0; i < width; i++) {
        points->values[first + i] = clv_duplicate_string(values[i], error);
        ok = ok && points->values[first + i];
        if (ok && strchr(values[i], '\n')) {
            ok = clv_refuse(error, "a value of %s has a line break", points->keys.items[i]);
        }
    }
    return ok;
}

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* `*rest` is NULL after the last. */
static char *cut_value(char **rest) {
    char *value = *rest, *end = value + clv_item_length(value, strlen(value));
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return trim(value);
}

static bool add_values(const char **row, const char *list, clv_points *product, clv_error *error) {
    char *copy = clv_duplicate_string(list, error);
    size_t last = product->keys.count - 1;
    bool ok = copy != NULL;
    for (char *rest = copy; ok && rest;) {
        row[last] = cut_value(&rest);
        ok = (row[last][0] || clv_refuse(error, "a value of %s is missing", product->keys.items[last])) &&
             clv_points_add(product, row, error);
    }
    free(copy);
    return ok;
}

static bool multiply(const clv_points *points, const char *key, const char *list, clv_points *product,
                     clv_error *error) {
    size_t width = points->keys.count;
    const char **row = clv_allocate(width + 1, sizeof *row, error);
    bool ok = row != NULL;
    for (size_t i = 0; ok && i <= width; i++) {
        ok = clv_points_add_key(product, i < width ? points->keys.items[i] : key, error);
    }
    for (size_t point = 0; ok && point < (width > 0 ? points->count : 1); point++) {
        for (size_t i = 0; i < width; i++) {
            row[i] = clv_point_value(points, point, i);
        }
        ok = add_values(row, list, product, error);
    }
    free(row);
    return ok;
}

bool clv_points_vary(clv_points *points, const char *variation, clv_error *error) {
    const char *equals = strchr(variation, '=');
    if (!equals) {
        return clv_refuse(error, "'%s' has no '='; write KEY=A,B,C", variation);
    }
    char *key = strndup(variation, (size_t)(equals - variation));
    clv_points product = {0};
    bool ok = key ? multiply(points, trim(key), equals + 1, &product, error) : clv_out_of_memory(error);
    free(key);
    clv_points_free(ok ? points : &product);
    *points = ok ? product : *points;
    return ok;
}

clv_settings *clv_settings_at(const clv_settings *base, const clv_points *points, size_t point,
                              clv_error *error) {
    clv_settings *settings = clv_settings_copy(base, error);
    for (size_t i = 0; settings && i < points->keys.count; i++) {
        if (!clv_settings_set(settings, points->keys.items[i], clv_point_value(points, point, i), 0, error)) {
            clv_settings_destroy(settings);
            return NULL;
        }
    }
    return settings;
}

static const clv_node *child_named(const clv_node *node, const char *word) {
    size_t place = strtoul(word, NULL, 10);
    if (node->kind == CLV_LIST) {
        return place >= 1 && place <= node->count ? &node->children[place - 1] : NULL;
    }
    return clv_node_find(node, word);
}

bool clv_was_set_apart(const clv_settings *settings, const char *key) {
    const clv_parameter *parameter = clv_key_named(key);
    for (size_t part = 0; parameter && part <= settings->mixture_count; part++) {
        const clv_key row = (clv_key)(parameter - clv_keys);
        if (strcmp(clv_key_in_part(part, row).string, key) == 0) {
            return settings->values[part][row].given && settings->values[part][row].line == 0;
        }
    }
    clv_key_name path;
    snprintf(path.string, sizeof path.string, "%s", key);
    const clv_node *node = &settings->program;
    for (char *rest = path.string; node && rest;) {
        node = child_named(node, strsep(&rest, "."));
    }
    return node && node->line == 0;
}

bool clv_point_number(const char *key, const char *text, double *number, const char **unit) {
    const clv_parameter *parameter = clv_key_named(key);
    clv_dimension dimension = parameter ? parameter->dimension : CLV_PLAIN;
    const char *rest = NULL;
    if ((parameter && !clv_is_numeric(parameter)) || !clv_read_decimal(text, number, &rest)) {
        return false;
    }
    if (!parameter) {
        (void)clv_unit_at(rest + strspn(rest, " "), &dimension);
    }
    *unit = clv_base_unit(dimension);
    return clv_read_quantity(text, dimension, *unit, number, &(clv_error){0});
}

/* 0.03 and 30 mm are one value. */
static uint64_t hash_point(const clv_points *points, size_t point) {
    uint64_t hash = 0;
    for (size_t i = 0; i < points->keys.count; i++) {
        const char *text = clv_point_value(points, point, i), *unit = NULL;
        double number = 0;
        hash = clv_point_number(points->keys.items[i], text, &number, &unit)
                   ? clv_hash_bytes(hash, &number, sizeof number)
                   : clv_hash_bytes(hash, text, strlen(text));
    }
    return hash;
}

static bool refuse_twin(const clv_points *points, size_t point, clv_error *error) {
    clv_text described = {0};
    clv_describe_point(points, point, &described);
    clv_error_set(error, CLV_BAD_INPUT, "%s comes twice; if a number has a decimal comma, write a point",
                  clv_text_string(&described));
    clv_text_free(&described);
    return false;
}

bool clv_points_check(const clv_points *points, const clv_settings *base, clv_error *error) {
    uint64_t *hashes = clv_allocate(points->count, sizeof *hashes, error);
    bool ok = hashes != NULL;
    for (size_t point = 0; ok && point < points->count; point++) {
        clv_settings *settings = clv_settings_at(base, points, point, error);
        ok = settings != NULL;
        clv_settings_destroy(settings);
        hashes[point] = hash_point(points, point);
        for (size_t earlier = 0; ok && earlier < point; earlier++) {
            ok = hashes[earlier] != hashes[point] || refuse_twin(points, point, error);
        }
    }
    free(hashes);
    return ok;
}

void clv_describe_point(const clv_points *points, size_t point, clv_text *text) {
    for (size_t i = 0; i < points->keys.count; i++) {
        clv_text_printf(text, "%s%s=%s", i > 0 ? ", " : "", points->keys.items[i],
                        clv_point_value(points, point, i));
    }
}

bool clv_archive_points(clv_archive *archive, clv_points *points) {
    clv_notes values = {.items = points->values, .count = points->count * points->keys.count};
    clv_archive_chunk(archive, "points", 1);
    clv_archive_notes(archive, "keys", &points->keys);
    clv_archive_notes(archive, "values", &values);
    size_t width = points->keys.count;
    bool ok = clv_archive_require(archive, width > 0 ? values.count % width == 0 : values.count == 0,
                                  "a key without a value");
    if (archive->loading && ok) {
        *points =
            (clv_points){points->keys, values.items, width > 0 ? values.count / width : 0, values.capacity};
    } else if (archive->loading) {
        clv_notes_free(&values);
    }
    return ok;
}

void clv_points_free(clv_points *points) {
    clv_notes_free(&(clv_notes){.items = points->values, .count = points->count * points->keys.count});
    clv_notes_free(&points->keys);
    *points = (clv_points){0};
}
