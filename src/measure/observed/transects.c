/* Each transect is a row of stations, and each station is a plane fitted to a small square of the surface.
 * The stations far from the heap show how steep and how rough bare ground is in this record, so no threshold
 * is fixed in millimetres. By that measure each transect gets a foot, and a brink if its flank ends in a
 * cliff. */
#include "measure/observed/transects.h"

#include "base/memory.h"
#include "measure/observed/cloud.h"

enum { SAMPLES_ACROSS = 7, SAMPLES = SAMPLES_ACROSS * SAMPLES_ACROSS, MOST_REACHES_ACROSS = 200 };

/* Slopes. */
static const double bearable_slope_noise = 0.015;
static const double always_bare = 0.03, gentlest_flank = 0.2, steepest_flank = 1.5;
static const double least_tilt = 0.002, most_tilt = 0.05;
static const double least_brink = 0.15; /* by which a cliff is steeper than the flank */

static const double flank_passed = 0.6; /* of a transect's descent, so that a flat top is no foot */

/* Of the longest way from a flank to the end of the record. The stations beyond a wedge give its tilt too,
 * which the last of an apron would spoil. */
static const double far_from_heap = 0.45, far_from_wedge = 0.65;

static bool is_profile(const clv_relief *relief) {
    return relief->seen->rows == 1;
}

/* The squares are wide enough for their slopes to stand out from the noise. */
static void choose_reach(const clv_relief *relief, clv_transects *transects) {
    const clv_grid *seen = relief->seen;
    double power = is_profile(relief) ? 1.5 : 2;
    double scatter =
        relief->noise * (is_profile(relief) ? sqrt(1.5 * relief->spacing) : sqrt(0.75) * relief->spacing);
    double width = seen->cell * fmax((double)seen->columns, (double)seen->rows);
    transects->reach = fmax(fmax(1.5 * relief->spacing, pow(scatter / bearable_slope_noise, 1 / power)),
                            fmax(relief->grain_size, width / MOST_REACHES_ACROSS));
    transects->slope_noise = scatter / pow(transects->reach, power);
    transects->height_noise = transects->slope_noise * transects->reach / sqrt(3);
}

/* The least of five heights, in which a thin wall, such as a tray's rim, does not show. */
static double eroded_height(const clv_grid *deposit, clv_vec3 point, double reach) {
    static const clv_vec3 arms[] = {{2, 0, 0}, {-2, 0, 0}, {0, 2, 0}, {0, -2, 0}};
    double height = clv_height_under(deposit, point);
    for (size_t i = 0; i < CLV_COUNT_OF(arms); i++) {
        height = fmin(height, clv_height_under(deposit, clv_add_scaled(point, arms[i], reach)));
    }
    return height;
}

/* The middle of the top twentieth. */
static clv_vec3 find_summit(const clv_grid *deposit, double reach) {
    size_t cells = deposit->columns * deposit->rows;
    double top = 0;
    for (size_t i = 0; i < cells; i++) {
        if (deposit->heights[i] > top) {
            top = fmax(top, eroded_height(deposit, clv_cell_point(deposit, i), reach));
        }
    }
    clv_vec3 sum = {0};
    double count = 0;
    for (size_t i = 0; i < cells; i++) {
        if (deposit->heights[i] >= 0.95 * top &&
            eroded_height(deposit, clv_cell_point(deposit, i), reach) >= 0.95 * top) {
            sum = clv_add(sum, clv_cell_point(deposit, i));
            count++;
        }
    }
    return clv_scale(sum, 1 / count);
}

static clv_station station_at(const clv_relief *relief, clv_vec3 point, double reach) {
    const clv_grid *seen = relief->seen;
    int columns = is_profile(relief) ? SAMPLES : SAMPLES_ACROSS, rows = SAMPLES / columns;
    clv_vec3 samples[SAMPLES];
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int column = i % columns, row = i / columns;
        clv_vec3 offset = {(2.0 * column + 1) / columns - 1, (2.0 * row + 1) / rows - 1, 0};
        size_t cell = clv_cell_under(seen, clv_add_scaled(point, offset, reach));
        if (cell < seen->columns * seen->rows && !isnan(seen->heights[cell])) {
            samples[count++] = clv_cell_point(seen, cell);
        }
    }
    if (count < SAMPLES * 4 / 5) {
        return (clv_station){{point.x, point.y, NAN}, {NAN, NAN, 0}, NAN, false};
    }
    clv_table_plane plane = clv_refit_plane(samples, count, (clv_table_plane){.point = point}, INFINITY);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += pow(clv_height_over(plane, samples[i]), 2);
    }
    point.z -= clv_height_over(plane, point);
    return (clv_station){point, {-plane.slope_x, -plane.slope_y, 0}, sqrt(squares / (double)count), false};
}

static void walk(const clv_relief *relief, const clv_transects *transects, clv_vec3 outwards,
                 clv_transect *line) {
    line->outwards = outwards;
    for (size_t i = 0; i < CLV_TRANSECT_STATIONS; i++) {
        clv_vec3 point = clv_add_scaled(transects->summit, outwards, (double)i * transects->reach / 2);
        if (isnan(clv_height_under(relief->deposit, point))) {
            return;
        }
        line->stations[i] = station_at(relief, point, transects->reach);
        line->count = isnan(line->stations[i].point.z) ? line->count : i + 1;
    }
}

/* How far it descends at slopes that grains can hold, down to the table's plane or until that is `enough`.
 * Its flank is the station at which it stopped. */
static double descend(clv_transect *line, double reach, double enough) {
    double lowest = INFINITY, drop = 0;
    for (line->flank = 0; line->flank < line->count && lowest > 0 && drop < enough; line->flank++) {
        double height = line->stations[line->flank].point.z;
        drop += height < lowest && lowest - height <= steepest_flank * reach / 2 ? lowest - height : 0;
        lowest = fmin(lowest, height);
    }
    return drop;
}

static bool is_one_sided(const clv_transects *transects) {
    clv_vec3 sum = {0};
    for (size_t i = 0; i < transects->count; i++) {
        sum = clv_add(sum, transects->lines[i].outwards);
    }
    return 2 * clv_length(sum) > (double)transects->count;
}

/* Others run along a ridge or into the wall of a wedge. */
static void keep_those_on_flanks(clv_transects *transects) {
    for (size_t i = 0; i < transects->count; i++) {
        transects->drop = fmax(transects->drop, descend(&transects->lines[i], transects->reach, INFINITY));
    }
    size_t kept = 0, longest = 0;
    for (clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        double drop = descend(line, transects->reach, INFINITY);
        if (drop > transects->drop / 2) {
            descend(line, transects->reach, flank_passed * drop);
            longest = line->count - line->flank > longest ? line->count - line->flank : longest;
            transects->lines[kept++] = *line;
        }
    }
    transects->count = kept;
    double far_out = is_one_sided(transects) ? far_from_wedge : far_from_heap;
    for (clv_transect *line = transects->lines; line < transects->lines + kept; line++) {
        line->far = line->flank + (size_t)(far_out * (double)longest);
    }
}

static double downhill_x(const clv_station *station) {
    return station->downhill.x;
}

static double downhill_y(const clv_station *station) {
    return station->downhill.y;
}

static double steepness(const clv_station *station) {
    return clv_length(station->downhill);
}

static double roughness(const clv_station *station) {
    return station->roughness;
}

/* Over the far stations that are gentle. */
static double far_median(const clv_transects *transects, double (*of)(const clv_station *), size_t *count) {
    *count = 0;
    for (const clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        for (size_t i = line->far; i < line->count; i++) {
            if (steepness(&line->stations[i]) < gentlest_flank) {
                transects->scratch[(*count)++] = of(&line->stations[i]);
            }
        }
    }
    return clv_median(transects->scratch, *count);
}

/* The median over the gentle stations in the inner or the outer half of the far ones. */
static double far_descent(const clv_transects *transects, bool outer, size_t *count) {
    *count = 0;
    for (const clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        for (size_t i = line->far; i < line->count; i++) {
            if ((2 * i >= line->far + line->count) == outer &&
                steepness(&line->stations[i]) < gentlest_flank) {
                transects->scratch[(*count)++] = clv_descent_at(line, i);
            }
        }
    }
    return clv_median(transects->scratch, *count);
}

/* In a tight crop the far stations are still on the toe, which grows gentler outwards. */
static bool is_table_far_out(const clv_transects *transects) {
    size_t inner = 0, outer = 0, gentle = 0, all = 0;
    for (const clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        for (size_t i = line->flank; i < line->count; i++) {
            gentle += steepness(&line->stations[i]) < gentlest_flank;
        }
        all += line->count;
    }
    double easing = far_descent(transects, false, &inner) - far_descent(transects, true, &outer);
    return 4 * gentle >= all && inner > 0 && outer > 0 &&
           easing <= least_tilt + 2 * transects->slope_noise / sqrt(1 + (double)outer / 4);
}

/* Beside a wedge, the table's plane may lean from a thin board or an apron down onto the table. Slopes far
 * out are blind to both. */
static void take_off_tilt(clv_transects *transects) {
    size_t count = 0;
    clv_vec3 downhill = {far_median(transects, downhill_x, &count), far_median(transects, downhill_y, &count),
                         0};
    if (clv_length(downhill) > most_tilt) {
        return;
    }
    /* A tilt within the noise would add errors to the heights, and does no harm to the slopes. */
    if (clv_length(downhill) > least_tilt + 2 * transects->slope_noise / sqrt(1 + (double)count / 4)) {
        transects->tilt =
            (clv_table_plane){{transects->summit.x, transects->summit.y, 0}, -downhill.x, -downhill.y};
    }
    for (clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        for (clv_station *station = line->stations; station < line->stations + line->count; station++) {
            station->point.z = clv_height_over(transects->tilt, station->point);
            station->downhill = clv_sub(station->downhill, downhill);
        }
    }
}

static void gauge_bareness(const clv_relief *relief, clv_transects *transects) {
    size_t count = 0;
    double slope = fmax(4 * far_median(transects, steepness, &count), 5 * transects->slope_noise);
    transects->bare_slope = fmin(gentlest_flank, fmax(always_bare, slope));
    transects->bare_roughness =
        fmax(fmax(3 * far_median(transects, roughness, &count), 2 * relief->noise), 0.02 * transects->reach);
}

/* The top of a rim, or of anything else that the transect had to climb, is no foot. */
static void find_foot(const clv_transects *transects, clv_transect *line) {
    double lowest = INFINITY, slack = transects->bare_roughness + transects->bare_slope * transects->reach;
    line->foot = line->count;
    for (size_t i = line->flank; i < line->count; i++) {
        clv_station *station = &line->stations[i];
        station->bare =
            steepness(station) <= transects->bare_slope && station->roughness <= transects->bare_roughness;
        lowest = fmin(lowest, station->point.z);
        if (line->foot == line->count && station->bare && station->point.z <= lowest + slack) {
            line->foot = i;
        }
    }
}

/* The steepest stride near the station is the cliff. The surface just inside it is carried on to there. */
static double top_of_cliff(const clv_relief *relief, const clv_station *near, clv_vec3 outwards,
                           double reach) {
    double stride = fmax(relief->spacing, reach / 3), steepest = 0, top = NAN;
    for (int i = -SAMPLES; i <= SAMPLES; i++) {
        double heights[3];
        for (int k = 0; k < 3; k++) {
            static const double strides[] = {-2, -1, 1};
            heights[k] =
                clv_height_under(relief->seen, clv_add_scaled(near->point, outwards,
                                                              reach * i / SAMPLES + strides[k] * stride));
        }
        /* Of the strides that span the whole cliff, this favours that from the highest point of a flank. */
        double fall = heights[1] - heights[2];
        if (fall > steepest) {
            steepest = fall;
            top = heights[1] - 2 * fmax(0, heights[0] - heights[1]);
        }
    }
    return top;
}

/* A dome, or a rounded tip, steepens by degrees. So its bend is carried on to the cliff. */
static bool breaks_from_flank(const clv_transect *line, size_t flank, size_t cliff) {
    size_t above = flank >= 8 ? 4 : 2; /* stations */
    double descent = clv_descent_at(line, flank),
           upper = flank >= above ? clv_descent_at(line, flank - above) : 0;
    double bend = fmax(0, descent - upper) * (double)(cliff - flank) / (double)above;
    double expected = upper >= gentlest_flank ? fmin(descent + bend, steepest_flank) : steepest_flank;
    return descent >= gentlest_flank && descent <= steepest_flank &&
           clv_descent_at(line, cliff) > expected + least_brink;
}

/* A smooth flank that turns much steeper, just before the foot. Between rough grains that means nothing. */
static void find_brink(const clv_relief *relief, const clv_transects *transects, clv_transect *line) {
    const size_t clear = 4; /* stations, whose squares then do not overlap */
    line->brink = NAN;
    size_t cliff = line->flank;
    for (size_t i = line->flank; i < line->foot; i++) {
        cliff = clv_descent_at(line, i) > clv_descent_at(line, cliff) ? i : cliff;
    }
    bool ends_flank =
        cliff < line->foot && (line->foot < line->count ? line->foot <= cliff + 2 * clear
                                                        : clv_descent_at(line, cliff) > steepest_flank);
    for (size_t back = clear; ends_flank && back <= 2 * clear && back <= cliff; back++) {
        if (line->stations[cliff - back].roughness <= transects->bare_roughness &&
            breaks_from_flank(line, cliff - back, cliff)) {
            line->brink = top_of_cliff(relief, &line->stations[cliff], line->outwards, transects->reach);
            return;
        }
    }
}

bool clv_walk_transects(const clv_relief *relief, clv_transects *transects, clv_error *error) {
    size_t count = is_profile(relief) ? 2 : CLV_TRANSECTS;
    *transects =
        (clv_transects){.lines = clv_allocate(count, sizeof(clv_transect), error),
                        .scratch = clv_allocate(count * CLV_TRANSECT_STATIONS, sizeof(double), error)};
    if (!transects->lines || !transects->scratch) {
        return false;
    }
    transects->count = count;
    choose_reach(relief, transects);
    transects->summit = find_summit(relief->deposit, transects->reach);
    for (size_t i = 0; i < count; i++) {
        double bearing = 2 * M_PI * (double)i / (double)count;
        walk(relief, transects, (clv_vec3){cos(bearing), is_profile(relief) ? 0 : sin(bearing), 0},
             &transects->lines[i]);
    }
    keep_those_on_flanks(transects);
    if (!relief->ends_on_table && is_one_sided(transects) && is_table_far_out(transects)) {
        take_off_tilt(transects);
    }
    gauge_bareness(relief, transects);
    for (size_t i = 0; i < transects->count; i++) {
        find_foot(transects, &transects->lines[i]);
        find_brink(relief, transects, &transects->lines[i]);
    }
    return true;
}

void clv_transects_free(clv_transects *transects) {
    free(transects->lines);
    free(transects->scratch);
    *transects = (clv_transects){0};
}
