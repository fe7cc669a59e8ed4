/* The combinations of values that a sweep gives some keys. */
#pragma once

#include "base/archive.h"
#include "model/settings.h"

enum { CLV_POINTS_MAX = 10000 };

/* Start it as {0}. */
typedef struct clv_points {
    clv_notes keys;
    char **values; /* as typed; point by point, one for each key */
    size_t count, capacity;
} clv_points;

static inline const char *clv_point_value(const clv_points *points, size_t point, size_t key) {
    return points->values[point * points->keys.count + key];
}

/* Its place, or the number of keys where it is not varied. */
size_t clv_points_find_key(const clv_points *points, const char *key);

static inline bool clv_points_vary_key(const clv_points *points, clv_key key) {
    return clv_points_find_key(points, clv_keys[key].name) < points->keys.count;
}

/* Before the first point. Refuses a key that is there already, or that cannot be varied. */
bool clv_points_add_key(clv_points *points, const char *key, clv_error *error);

/* Copies one value for each key. */
bool clv_points_add(clv_points *points, const char *const *values, clv_error *error);

/* Multiplies the points by the values of "KEY=A,B,C", in which a comma inside brackets divides nothing. */
bool clv_points_vary(clv_points *points, const char *variation, clv_error *error);

/* A copy of `base` with the point's values. NULL where one is refused. */
clv_settings *clv_settings_at(const clv_settings *base, const clv_points *points, size_t point,
                              clv_error *error);

/* Whether the key has a value that did not come from the scenario's text, but from --set or its like. */
bool clv_was_set_apart(const clv_settings *settings, const char *key);

/* Refuses a value that its key does not allow, and two points that are the same. */
bool clv_points_check(const clv_points *points, const clv_settings *base, clv_error *error);

/* The value in SI units and degrees, and that unit. False for a word, a path, a range or a formula. */
bool clv_point_number(const char *key, const char *text, double *number, const char **unit);

/* Appends "material.friction=0.3, dem.spheres=20". */
void clv_describe_point(const clv_points *points, size_t point, clv_text *text);

bool clv_archive_points(clv_archive *archive, clv_points *points);
void clv_points_free(clv_points *points);
