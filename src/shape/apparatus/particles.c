#include "shape/apparatus/particles.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "shape/apparatus/sphere_grid.h"

static const clv_symbol papers_symbols[] = {{'@', 1.4}, {'#', 0.9}};

static bool check_count(double count, clv_error *error) {
    return count <= CLV_PARTICLES_MAX ||
           clv_refuse(error, "that makes %.0f particles, and the limit is %d", count, CLV_PARTICLES_MAX);
}

static bool make_room(clv_particles *particles, size_t more, clv_error *error) {
    return check_count((double)particles->count + (double)more, error) &&
           CLV_RESERVE(particles->items, particles->capacity, particles->count + more, error);
}

static bool find_radius(char character, const clv_symbol *symbols, size_t count, double *radius,
                        clv_error *error) {
    *radius = 0;
    for (size_t i = 0; i < count; i++) {
        if (symbols[i].character == character) {
            *radius = symbols[i].radius;
            return true;
        }
    }
    if (strchr("-. ", character)) {
        return true;
    }
    if (isgraph((unsigned char)character)) {
        return clv_refuse(error, "'%c' has no radius; an empty cell is '-'", character);
    }
    return clv_refuse(error, "a tab or special character cannot be a cell; an empty cell is '-'");
}

/* Blank lines at the end are no rows, or a saved file would stand a cell higher than a typed one. */
static const char *end_of_drawing(const char *drawing) {
    const char *end = drawing + strlen(drawing);
    while (end > drawing && isspace((unsigned char)end[-1])) {
        end--;
    }
    return end;
}

bool clv_particles_profile(clv_particles *particles, const char *drawing, const clv_symbol *symbols,
                           size_t symbol_count, clv_error *error) {
    if (symbol_count == 0) {
        symbols = papers_symbols;
        symbol_count = CLV_COUNT_OF(papers_symbols);
    }
    size_t first = particles->count, row = 0, column = 0;
    for (const char *at = drawing, *end = end_of_drawing(drawing); at < end; at++, column++) {
        double radius = 0;
        if (*at == '\n') {
            row++;
            column = SIZE_MAX;
        } else if (at[strspn(at, "\t\r")] == '\n') {
            at += strspn(at, "\t\r") - 1;
        } else if (!find_radius(*at, symbols, symbol_count, &radius, error)) {
            return clv_fail_at(error, "line %zu, column %zu of the profile: ", row + 1, column + 1);
        }
        if (radius > 0) {
            if (!make_room(particles, 1, error)) {
                return false;
            }
            particles->items[particles->count++] = (clv_sphere){{(double)column, 0, -(double)row}, radius};
        }
    }
    for (size_t i = first; i < particles->count; i++) {
        particles->items[i].centre.z += (double)row;
    }
    return particles->count > first || clv_refuse(error, "the profile has no particles");
}

bool clv_particles_merge(clv_particles *particles, const clv_particles *other, clv_error *error) {
    size_t count = other->count;
    if (!make_room(particles, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        particles->items[particles->count++] = other->items[i];
    }
    return true;
}

static void rotate_from(clv_particles *particles, size_t first, double radians) {
    clv_quat turn = clv_quat_about((clv_vec3){0, 0, 1}, radians);
    for (size_t i = first; i < particles->count; i++) {
        particles->items[i].centre = clv_rotate(turn, particles->items[i].centre);
    }
}

void clv_particles_rotate(clv_particles *particles, double radians) {
    rotate_from(particles, 0, radians);
}

bool clv_particles_grow(clv_particles *particles, const clv_particles *profile, double radians,
                        clv_error *error) {
    size_t first = particles->count;
    bool ok = clv_particles_merge(particles, profile, error);
    rotate_from(particles, first, radians);
    return ok;
}

bool clv_particles_prune(clv_particles *particles, double distance, clv_error *error) {
    if (!(distance >= 0 && isfinite(distance))) {
        return clv_refuse(error, "the distance to prune at must be 0 or more");
    }
    clv_sphere_grid grid = {.cell = fmax(4 * distance, 1e-6)};
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < particles->count; i++) {
        clv_sphere ball = {particles->items[i].centre, distance / 2};
        if (!clv_sphere_grid_overlaps(&grid, ball)) {
            ok = clv_sphere_grid_add(&grid, ball, error);
            particles->items[kept++] = particles->items[i];
        }
    }
    particles->count = kept;
    clv_sphere_grid_free(&grid);
    return ok;
}

bool clv_particles_spin(clv_particles *particles, size_t segments, double distance, clv_error *error) {
    clv_particles profile = *particles;
    *particles = (clv_particles){0};
    bool ok = (segments > 0 || clv_refuse(error, "a spin needs one segment or more")) &&
              check_count((double)segments * (double)profile.count, error);
    for (size_t i = 0; ok && profile.count > 0 && i < segments; i++) {
        ok = clv_particles_grow(particles, &profile, 2 * M_PI * (double)i / (double)segments, error);
    }
    clv_particles_free(&profile);
    return ok && clv_particles_prune(particles, distance, error);
}

void clv_particles_free(clv_particles *particles) {
    free(particles->items);
    *particles = (clv_particles){0};
}
