/* A load at one point of an elastic body also gives way at the points near it. So the loads f, in units of
 * depth, solve the contact problem
 *
 *     f >= 0,   C f >= depth,   f (C f - depth) = 0,   C_ij = max(0, n_i . n_j) / (1 + r_ij^2 / length^2),
 *
 * and the pair acts as one contact with the overlap sqrt(f . depth). The gradient of that overlap gives point
 * i the share f_i / overlap, so the forces derive from an energy. A lone point keeps its own depth. A second
 * point in the same place, or one between others on a flat face, adds nothing, which is why neither the
 * mesh's resolution nor a passage from one feature to the next changes the force.
 *
 * It is solved by the active set method of Lawson and Hanson (1974). */
#include "engines/dem/surface/share.h"

/* Keeps the matrix regular when two points coincide. */
static const double coupling_max = 1 - 1e-5;

typedef struct active_set {
    size_t count;
    size_t points[SURFACE_LOADED_MAX];
    double loads[SURFACE_LOADED_MAX];
    double couplings[SURFACE_LOADED_MAX][SURFACE_POINTS_MAX];
} active_set;

static double coupling(const surface_point *a, const surface_point *b, double length) {
    clv_vec3 apart = clv_sub(a->at, b->at);
    double alignment = surface_max(0, clv_dot(a->normal, b->normal));
    return coupling_max * alignment * length * length / (length * length + clv_dot(apart, apart));
}

static void activate(active_set *set, const surface_contact *contact, size_t added, double length) {
    double *couplings = set->couplings[set->count];
    for (size_t i = 0; i < contact->count; i++) {
        couplings[i] = coupling(&contact->points[i], &contact->points[added], length);
    }
    couplings[added] = 1;
    set->points[set->count] = added;
    set->loads[set->count++] = 0;
}

static void deactivate(active_set *set, const surface_contact *contact, size_t place) {
    size_t last = --set->count;
    set->points[place] = set->points[last];
    set->loads[place] = set->loads[last];
    for (size_t i = 0; i < contact->count; i++) {
        set->couplings[place][i] = set->couplings[last][i];
    }
}

/* The loads that make the active points give way by their depths. False if there are none. */
static bool solve(const active_set *set, const surface_contact *contact, double *loads) {
    size_t count = set->count;
    double matrix[SURFACE_LOADED_MAX][SURFACE_LOADED_MAX];
    for (size_t row = 0; row < count; row++) {
        loads[row] = contact->points[set->points[row]].depth;
        for (size_t column = 0; column < count; column++) {
            matrix[row][column] = set->couplings[row][set->points[column]];
        }
        for (size_t above = 0; above < row; above++) {
            double factor = matrix[row][above] / matrix[above][above];
            for (size_t column = above; column < count; column++) {
                matrix[row][column] -= factor * matrix[above][column];
            }
            loads[row] -= factor * loads[above];
        }
        if (matrix[row][row] < 1e-9) {
            return false;
        }
    }
    for (size_t row = count; row-- > 0;) {
        for (size_t column = row + 1; column < count; column++) {
            loads[row] -= matrix[row][column] * loads[column];
        }
        loads[row] /= matrix[row][row];
    }
    return true;
}

/* Moves the loads to the solution, and lets go of each point that would have to pull on the way. */
static bool relax(active_set *set, const surface_contact *contact) {
    double target[SURFACE_LOADED_MAX];
    while (solve(set, contact, target)) {
        double way = 1;
        size_t released = set->count;
        for (size_t k = 0; k < set->count; k++) {
            if (target[k] < 0 && set->loads[k] < way * (set->loads[k] - target[k])) {
                way = set->loads[k] / (set->loads[k] - target[k]);
                released = k;
            }
        }
        for (size_t k = 0; k < set->count; k++) {
            set->loads[k] += way * (target[k] - set->loads[k]);
        }
        if (released == set->count) {
            return true;
        }
        deactivate(set, contact, released);
    }
    return false;
}

/* The point that overlaps most once the active ones have given way, or the count if none does. */
static size_t most_overlapping(const active_set *set, const surface_contact *contact) {
    size_t worst = contact->count;
    double greatest = 0;
    for (size_t i = 0; i < contact->count; i++) {
        double left = contact->points[i].depth * (1 - 1e-9);
        for (size_t k = 0; k < set->count; k++) {
            left -= set->couplings[k][i] * set->loads[k];
        }
        if (left > greatest) {
            greatest = left;
            worst = i;
        }
    }
    return worst;
}

static void keep_loaded(const active_set *set, surface_contact *contact) {
    surface_point loaded[SURFACE_LOADED_MAX];
    size_t count = 0;
    double squared_overlap = 0;
    for (size_t k = 0; k < set->count; k++) {
        if (set->loads[k] > 0) {
            loaded[count] = contact->points[set->points[k]];
            loaded[count].share = set->loads[k];
            squared_overlap += set->loads[k] * loaded[count++].depth;
        }
    }
    contact->count = count;
    contact->overlap = sqrt(squared_overlap);
    for (size_t k = 0; k < count; k++) {
        contact->points[k] = loaded[k];
        contact->points[k].share /= contact->overlap;
    }
}

/* The commonest case in closed form. False if one of the two carries it all. */
static bool share_between_two(surface_contact *contact, double length) {
    surface_point *points = contact->points;
    double mutual = coupling(&points[0], &points[1], length);
    const double loads[2] = {points[0].depth - mutual * points[1].depth,
                             points[1].depth - mutual * points[0].depth};
    if (loads[0] <= 0 || loads[1] <= 0) {
        return false;
    }
    double per_determinant = 1 / (1 - mutual * mutual);
    contact->overlap = sqrt((loads[0] * points[0].depth + loads[1] * points[1].depth) * per_determinant);
    for (int k = 0; k < 2; k++) {
        points[k].share = loads[k] * per_determinant / contact->overlap;
    }
    return true;
}

/* Likewise, which is how a grain lies on the floor. */
static bool share_among_three(surface_contact *contact, double length) {
    surface_point *points = contact->points;
    double opposite[3];
    for (int k = 0; k < 3; k++) {
        opposite[k] = coupling(&points[(k + 1) % 3], &points[(k + 2) % 3], length);
    }
    double loads[3]; /* times the determinant */
    double work = 0;
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3;
        int j = (k + 2) % 3;
        loads[k] = (1 - opposite[k] * opposite[k]) * points[k].depth +
                   (opposite[k] * opposite[i] - opposite[j]) * points[i].depth +
                   (opposite[k] * opposite[j] - opposite[i]) * points[j].depth;
        work += loads[k] * points[k].depth;
    }
    double determinant =
        (1 - opposite[0] * opposite[0]) * (1 - opposite[1] * opposite[1]) -
        (opposite[2] - opposite[0] * opposite[1]) * (opposite[2] - opposite[0] * opposite[1]);
    if (determinant < 1e-8 || loads[0] <= 0 || loads[1] <= 0 || loads[2] <= 0) {
        return false;
    }
    contact->overlap = sqrt(work / determinant);
    for (int k = 0; k < 3; k++) {
        points[k].share = loads[k] * (contact->overlap / work);
    }
    return true;
}

void clv_share_load(surface_contact *contact, double size) {
    if (contact->count == 1) {
        contact->overlap = contact->points[0].depth;
        return;
    }
    if (contact->count == 2 && share_between_two(contact, SURFACE_COUPLING_LENGTH * size)) {
        return;
    }
    if (contact->count == 3 && share_among_three(contact, SURFACE_COUPLING_LENGTH * size)) {
        return;
    }
    active_set set;
    set.count = 0;
    for (int round = 0; round < 3 * SURFACE_LOADED_MAX && set.count < SURFACE_LOADED_MAX; round++) {
        size_t next = most_overlapping(&set, contact);
        if (next == contact->count) {
            break;
        }
        activate(&set, contact, next, SURFACE_COUPLING_LENGTH * size);
        if (!relax(&set, contact)) {
            break;
        }
    }
    keep_loaded(&set, contact);
}
