/* A plane fits a stretch of a concave toe about as well as it fits a table, so the search for the table
 * cannot tell them apart. Curvature can: a toe grows gentler all the way out, and a table is straight. So the
 * surface is averaged by its distance from the summit, and its slope is followed from the foot of the flank
 * to the end of the record. A board's edge, a pedestal or a dome steepens again on the way, and is left to
 * base.c.
 *
 * Beside a wedge, only the far end gives the table's tilt, which goes straight into the angle, so that end
 * must be straight. The two sides of a ridge or a round heap cancel the tilt, and only the table's height is
 * in question. That matters only where the flank is curved, since it decides which part is fitted. */
#include "measure/observed/toe.h"

#include "base/memory.h"
#include "measure/observed/cloud.h"

enum { BINS = 480, WINDOWS = 12 };

/* Differences of slope. */
static const double least_easing = 0.015; /* between thirds of the run-out; a table's bow gives less */
static const double straight = 0.004;     /* between the halves of the last third */
static const double bearable_tilt = 0.008;

static const double flank_top = 0.8, flank_foot = 0.2; /* of the height, as the angle is fitted */
static const double bearable_error_deg = 0.5;

/* For the least-squares line of height on distance. */
typedef struct sums {
    double count, x, z, xx, xz;
} sums;

typedef struct mean_profile {
    const clv_relief *relief;
    bool is_round, is_wedge;
    clv_vec3 summit, outwards;
    double bin_width;
    sums bins[BINS];
    size_t foot; /* the bin at which the flank ends */
    double top, lowest;
} mean_profile;

typedef struct slope {
    double descent, error;
} slope;

static void add_sums(sums *to, sums more) {
    *to = (sums){to->count + more.count, to->x + more.x, to->z + more.z, to->xx + more.xx, to->xz + more.xz};
}

static double descent_of(sums line) {
    return (line.x * line.z - line.count * line.xz) / (line.count * line.xx - line.x * line.x);
}

static double height_of(const sums *bin) {
    return bin->count > 0 ? bin->z / bin->count : NAN;
}

/* Negative behind the wall of a wedge. */
static double distance_of(const mean_profile *profile, clv_vec3 point) {
    clv_vec3 offset = clv_sub(point, profile->summit);
    double along = clv_dot(offset, profile->outwards);
    return profile->is_round ? hypot(offset.x, offset.y) : profile->is_wedge ? along : fabs(along);
}

/* The summit is the middle of the top tenth. A wedge's record ends close behind it. */
static void find_summit_and_reach(mean_profile *profile) {
    const clv_grid *deposit = profile->relief->deposit, *seen = profile->relief->seen;
    size_t cells = seen->columns * seen->rows;
    double top = 0, count = 0, ahead = 0, behind = 0;
    for (size_t i = 0; i < cells; i++) {
        top = fmax(top, deposit->heights[i]);
    }
    for (size_t i = 0; i < cells; i++) {
        if (deposit->heights[i] >= 0.9 * top) {
            profile->summit = clv_add(profile->summit, clv_cell_point(deposit, i));
            count++;
        }
    }
    profile->summit = clv_scale(profile->summit, 1 / count);
    for (size_t i = 0; i < cells; i++) {
        if (!isnan(seen->heights[i])) {
            clv_vec3 offset = clv_sub(clv_cell_point(seen, i), profile->summit);
            double along = profile->is_round ? hypot(offset.x, offset.y) : clv_dot(offset, profile->outwards);
            ahead = fmax(ahead, along);
            behind = fmax(behind, -along);
        }
    }
    profile->is_wedge = !profile->is_round && 4 * fmin(ahead, behind) < fmax(ahead, behind);
    profile->outwards = clv_scale(profile->outwards, behind > ahead ? -1 : 1);
    profile->bin_width = fmax(ahead, behind) / BINS;
}

static void average(mean_profile *profile) {
    const clv_grid *seen = profile->relief->seen;
    for (size_t i = 0; i < seen->columns * seen->rows; i++) {
        double z = seen->heights[i], x = isnan(z) ? -1 : distance_of(profile, clv_cell_point(seen, i));
        if (x >= 0) {
            add_sums(&profile->bins[(size_t)fmin(BINS - 1, x / profile->bin_width)],
                     (sums){1, x, z, x * x, x * z});
        }
    }
    profile->top = -INFINITY;
    profile->lowest = INFINITY;
    for (size_t i = 0; i < BINS; i++) {
        profile->top = fmax(profile->top, height_of(&profile->bins[i]));
        profile->lowest = fmin(profile->lowest, height_of(&profile->bins[i]));
    }
    double foot = profile->lowest + flank_foot * (profile->top - profile->lowest);
    while (profile->foot < BINS && !(height_of(&profile->bins[profile->foot]) <= foot)) {
        profile->foot++;
    }
}

static size_t window_start(const mean_profile *profile, size_t window) {
    return profile->foot + window * (BINS - profile->foot) / WINDOWS;
}

/* Over some of the equal windows between the flank's foot and the end of the record. */
static slope slope_over(const mean_profile *profile, size_t first, size_t end) {
    sums line = {0};
    for (size_t i = window_start(profile, first); i < window_start(profile, end); i++) {
        add_sums(&line, profile->bins[i]);
    }
    const clv_relief *relief = profile->relief;
    double points_per_cell =
        pow(relief->seen->cell / fmax(relief->spacing, relief->seen->cell), relief->seen->rows > 1 ? 2 : 1);
    return (slope){descent_of(line),
                   relief->noise / sqrt(points_per_cell * (line.xx - line.x * line.x / line.count))};
}

static slope easing_between(slope inner, slope outer) {
    return (slope){inner.descent - outer.descent, hypot(inner.error, outer.error)};
}

/* Whether it eases far out, and nowhere steepens again by more than its roughness explains. */
static bool has_long_toe(const mean_profile *profile) {
    slope last = slope_over(profile, 8, WINDOWS);
    for (size_t i = 0; i + 1 < WINDOWS; i++) {
        slope inner = slope_over(profile, i, i + 1);
        slope easing = easing_between(inner, slope_over(profile, i + 1, i + 2));
        if (-easing.descent > least_easing + 4 * easing.error + fabs(inner.descent - last.descent) / 4) {
            return false;
        }
    }
    slope easing = easing_between(slope_over(profile, 4, 8), last);
    return easing.descent > least_easing + 2 * easing.error;
}

/* Where noise could hide a bend, the toe must also have died away by its own trend, or have ended: if it went
 * on easing in the same ratio, the bend would be unmistakable. */
static bool is_last_third_straight(const mean_profile *profile) {
    slope bend = easing_between(slope_over(profile, 8, 10), slope_over(profile, 10, WINDOWS));
    double middle = slope_over(profile, 4, 8).descent;
    double inner = slope_over(profile, 0, 4).descent - middle;
    double outer = middle - slope_over(profile, 8, WINDOWS).descent;
    double ratio = inner > outer ? outer / inner : 1;
    bool died_away = outer * ratio <= bearable_tilt * (1 - ratio);
    bool ended = bend.descent + 2 * bend.error < outer * pow(ratio, 0.75) / 2;
    return bend.descent <= straight + 2 * bend.error && (bend.error <= straight || died_away || ended);
}

/* So short a stretch counts only after a sharp break in the slope, as at the foot of a straight flank. */
static bool is_last_sixth_straight(const mean_profile *profile) {
    slope bend = easing_between(slope_over(profile, 10, 11), slope_over(profile, 11, WINDOWS));
    double fall = slope_over(profile, 6, 10).descent - slope_over(profile, 10, WINDOWS).descent;
    return bend.descent <= straight + 2 * bend.error && fabs(bend.descent) + 2 * bend.error < fall / 6;
}

/* The window from which the surface is straight to the end of the record, or WINDOWS. */
static size_t start_of_table(const mean_profile *profile) {
    return is_last_third_straight(profile) ? 8 : is_last_sixth_straight(profile) ? 10 : WINDOWS;
}

static double flank_angle_over(const mean_profile *profile, double table) {
    sums line = {0};
    for (size_t i = 0; i < BINS; i++) {
        double share = (height_of(&profile->bins[i]) - table) / (profile->top - table);
        if (share >= flank_foot && share <= flank_top) {
            double x = ((double)i + 0.5) * profile->bin_width, z = height_of(&profile->bins[i]);
            add_sums(&line, (sums){1, x, z, x * x, x * z});
        }
    }
    return clv_degrees(atan(descent_of(line)));
}

/* How far the angle would move if the toe went on down as an exponential, beyond the record. */
static double error_from_hidden_toe(const mean_profile *profile) {
    double inner = slope_over(profile, 4, 8).descent, outer = slope_over(profile, 8, WINDOWS).descent;
    if (!(outer > 0)) {
        return 0;
    }
    double third = (double)(BINS - profile->foot) * profile->bin_width / 3;
    double hidden = fmin(outer * third * outer / (inner - outer), profile->top - profile->lowest);
    return fabs(flank_angle_over(profile, profile->lowest) -
                flank_angle_over(profile, profile->lowest - hidden));
}

static bool level_on_far_end(clv_site *site, const mean_profile *profile, size_t window, clv_error *error) {
    const clv_grid *seen = profile->relief->seen;
    clv_vec3 *points = clv_allocate(seen->columns * seen->rows, sizeof *points, error);
    if (!points) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < seen->columns * seen->rows; i++) {
        points[count] = clv_cell_point(seen, i);
        count += !isnan(seen->heights[i]) && distance_of(profile, points[count]) >=
                                                 (double)window_start(profile, window) * profile->bin_width;
    }
    clv_level_site(site, clv_refit_plane(points, count, (clv_table_plane){.point = points[0]}, INFINITY));
    free(points);
    return true;
}

bool clv_check_toe(clv_site *site, const clv_relief *relief, clv_toe_setting setting, bool *levelled,
                   clv_error *error) {
    *levelled = false;
    if (relief->ends_on_table) {
        return true;
    }
    mean_profile profile = {.relief = relief,
                            .is_round = setting.is_round,
                            .outwards = {cos(setting.bearing), sin(setting.bearing), 0}};
    find_summit_and_reach(&profile);
    average(&profile);
    if (!has_long_toe(&profile)) {
        return true;
    }
    size_t table = start_of_table(&profile);
    if (table < WINDOWS) {
        /* A tilt within the noise is no reason to leave the table that was found. */
        slope tilt = slope_over(&profile, table, WINDOWS);
        *levelled = profile.is_wedge && fabs(tilt.descent) > straight / 2 + 2 * tilt.error;
        return !*levelled || level_on_far_end(site, &profile, table, error);
    }
    if (!profile.is_wedge || setting.level_held) {
        double moved = error_from_hidden_toe(&profile);
        return !(moved > bearable_error_deg) ||
               clv_refuse(error,
                          "the toe still descends where the data end, so the table's height is unknown, and "
                          "the flank's angle could be out by %.1f°; record the heap with bare table beyond "
                          "its toe",
                          moved);
    }
    return clv_refuse(
        error, "the surface still curves where the data end, as a toe or a warped table does, so the "
               "table's tilt and the wedge's angle are unknown; record flat, bare table beyond the toe "
               "for half the wedge's length, or give a profile whose table is z = 0");
}
