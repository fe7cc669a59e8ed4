/* Height alone cannot tell a board from a thin apron of the heap, but shape can: an apron goes on descending,
 * and a board is level up to its edge. So the transects go on together from their feet until most of them
 * descend no faster than the noise and the table's own waves explain. That is the toe. The bare stretch that
 * each then crosses, up to the next edge, is its shelf, and the base is fitted to the shelves. */
#include "measure/observed/base.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "measure/observed/cloud.h"
#include "measure/observed/kriging.h"

enum {
    BLURRED = 2, /* stations at the end of a shelf whose squares may reach over it */
    LONGEST_WINDOW = 16,
    WARP_CELLS = 80,
    WARP_CELLS_IN_LINE = 1000
};

/* Slopes. */
static const double gentlest_apron = 0.002, steepest_waves = 0.06;

static const double sure = 2.5;           /* standard errors */
static const double wave_crest = 2.5;     /* the steepest slope of waves, with a margin, over their median */
static const double negligible = 0.002;   /* of the heap's height */
static const double notable_bulge = 0.04; /* likewise */
static const double narrowest_rim = 0.4;  /* of the distance to the toe */

/* An edge is a break in the slope, so that an apron which is only just gentle enough to be bare has none. */
static size_t next_edge(const clv_transects *transects, const clv_transect *line, size_t first, size_t end) {
    double sum = clv_descent_at(line, first);
    size_t i = first + 1;
    for (; i < end && i < line->count; i++) {
        double descent = clv_descent_at(line, i);
        if (!line->stations[i].bare &&
            !(line->stations[i].roughness <= transects->bare_roughness &&
              fabs(descent - sum / (double)(i - first)) <= 0.8 * transects->bare_slope)) {
            break;
        }
        sum += descent;
    }
    return i;
}

typedef struct slope {
    double descent, error;
} slope;

/* The mean over a window that is long enough to bring the noise of all transects together down to the
 * gentlest apron. One that an edge cuts short reaches back over bare stations instead. */
static slope slope_from(const clv_transects *transects, const clv_transect *line, size_t first) {
    double noise = transects->slope_noise, together = sqrt(fmax(1, (double)transects->count / 3));
    size_t window = (size_t)fmin(LONGEST_WINDOW, 3 + 1.6 * noise / together / gentlest_apron);
    size_t end = next_edge(transects, line, first, first + window + BLURRED);
    end = end > first + BLURRED ? end - BLURRED : first + 1;
    size_t start = first;
    while (end - start < window / 2 && start > line->foot + BLURRED && line->stations[start - 1].bare) {
        start--;
    }
    double mean = 0;
    for (size_t i = start; i < end; i++) {
        mean += clv_descent_at(line, i) / (double)(end - start);
    }
    return (slope){mean, noise * fmin(1, 1.6 / (double)(end - start))};
}

/* The steepest that the table's own waves may be, from the far stations. Waves also rise, and a dome is
 * steepest at the end of the record. A profile that comes down to z = 0 is taken to have no dome. */
static double waviness(const clv_relief *relief, const clv_transects *transects) {
    /* Among the stations of many transects, noise alone reaches further. */
    double unmistakable = transects->count > 2 ? 1.6 * sure : sure;
    size_t count = 0;
    double rise = 0, ends[CLV_TRANSECTS] = {0};
    for (const clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        for (size_t i = line->foot; i < line->count; i++) {
            if (line->stations[i].bare) {
                slope here = slope_from(transects, line, i);
                rise = fmax(rise, -here.descent - unmistakable * here.error);
                transects->scratch[count] = here.descent * here.descent - here.error * here.error;
                count += i >= line->far;
                ends[line - transects->lines] = here.descent;
            }
        }
    }
    double waves = sqrt(fmax(0, clv_median(transects->scratch, count)));
    clv_sort_numbers(ends, transects->count);
    double dome = relief->ends_on_table ? 0 : ends[3 * transects->count / 4];
    return fmin(fmin(steepest_waves, wave_crest * waves), fmax(wave_crest * rise, dome));
}

/* An apron descends on nearly every side and waves do not, so the lower quartile is judged, with what noise
 * takes off it put back. A profile's two sides are averaged, which cancels a tilt. */
static bool is_descending(double *descents, double *errors, size_t count, double waves) {
    double error = clv_median(errors, count), descent = clv_median(descents, count);
    if (count > 2) {
        descent = fmin(descent, descents[count / 4] + error / CLV_DEVIATIONS_PER_MEDIAN);
    }
    return descent > sure * error / sqrt(fmax(1, (double)count / 3)) + fmax(gentlest_apron, waves);
}

/* A toe grows gentler outwards, and ever more slowly. A bow's slope is in proportion to the distance, and
 * waves turn back. So this is what only a toe explains of the slopes on three thirds of the bare stretch. */
static slope easing_from(const clv_transects *transects, const clv_transect *line, size_t first) {
    size_t length = next_edge(transects, line, first, line->count) - first;
    size_t third = length > BLURRED ? (length - BLURRED) / 3 : 0;
    if (third == 0) {
        return (slope){0, transects->slope_noise};
    }
    double slopes[3] = {0};
    for (size_t i = first; i < first + 3 * third; i++) {
        slopes[(i - first) / third] += clv_descent_at(line, i) * (double)first / (double)(i * third);
    }
    return (slope){slopes[0] - slopes[1] - fabs(slopes[1] - slopes[2]),
                   transects->slope_noise * fmin(1, 1.6 / (double)third)};
}

/* Gives the station of each transect's toe, or its count. False if most of them leave the record first. One
 * that crosses the flank at a slant has a further foot, and takes longer strides. */
static bool find_toes(const clv_transects *transects, double waves, size_t *toes) {
    size_t footed = 0, nearest = SIZE_MAX;
    for (size_t i = 0; i < transects->count; i++) {
        toes[i] = transects->lines[i].foot;
        if (toes[i] < transects->lines[i].count) {
            nearest = toes[i] < nearest ? toes[i] : nearest;
            footed++;
        }
    }
    for (size_t stride = 0;; stride++) {
        double descents[CLV_TRANSECTS], errors[CLV_TRANSECTS], easings[CLV_TRANSECTS],
            easing_errors[CLV_TRANSECTS];
        size_t count = 0;
        for (size_t i = 0; i < transects->count; i++) {
            const clv_transect *line = &transects->lines[i];
            size_t due = line->foot + stride * (line->foot + 1) / (footed > 0 ? nearest + 1 : 1);
            while (toes[i] < line->count && (toes[i] < due || !line->stations[toes[i]].bare)) {
                toes[i]++;
            }
            if (toes[i] < line->count) {
                slope here = slope_from(transects, line, toes[i]);
                slope easing = easing_from(transects, line, toes[i]);
                easings[count] = easing.descent;
                easing_errors[count] = easing.error;
                descents[count] = here.descent;
                errors[count++] = here.error;
            }
        }
        if (4 * count <= footed || !(is_descending(descents, errors, count, waves) ||
                                     is_descending(easings, easing_errors, count, 0))) {
            return 4 * count > footed;
        }
    }
}

typedef struct shelf {
    const clv_station *first, *end;
    double level;
    bool is_flat;
} shelf;

typedef struct shelves {
    shelf items[CLV_TRANSECTS];
    size_t count;
    double tolerance; /* of heights that count as the same */
} shelves;

static void add_shelf(const clv_transects *transects, const clv_transect *line, size_t first,
                      shelves *found) {
    size_t end = next_edge(transects, line, first, line->count);
    for (int i = 0; i < BLURRED; i++) {
        end -= end > first + 1;
        first += end > first + 1;
    }
    /* The last of an apron, too gentle to be told from waves, would be carried on under the heap. */
    if (first > line->foot + LONGEST_WINDOW / 2) {
        first += (end - first < first ? end - first : first) / 4;
    }
    double low = INFINITY, high = -INFINITY;
    for (size_t i = first; i < end; i++) {
        low = fmin(low, line->stations[i].point.z);
        high = fmax(high, line->stations[i].point.z);
    }
    found->items[found->count++] = (shelf){line->stations + first, line->stations + end, (low + high) / 2,
                                           high - low <= 2 * found->tolerance};
}

static bool lies_at(const shelves *all, const shelf *one, double level) {
    return one->is_flat && fabs(one->level - level) <= all->tolerance;
}

static size_t count_at(const shelves *all, double level) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        count += lies_at(all, &all->items[i], level);
    }
    return count;
}

/* The highest level at which a sixth of the shelves lie flat, or NaN. Those above it are tongues of the heap,
 * which come down to it. Those below have passed a board's edge and so share a level too, or else the surface
 * is not flat. */
static double flat_level(const shelves *all) {
    double level = NAN;
    for (const shelf *one = all->items; one < all->items + all->count; one++) {
        level = one->is_flat && 6 * count_at(all, one->level) >= all->count ? fmax(level, one->level) : level;
    }
    size_t lower = 0, on_table = 0, raised = 0;
    clv_sample near = {0};
    for (const shelf *one = all->items; one < all->items + all->count; one++) {
        if (one->level < level - 2 * all->tolerance) {
            size_t sharing = count_at(all, one->level);
            on_table = sharing > on_table ? sharing : on_table;
            lower++;
        } else if (one->end[-1].point.z > level + 2 * all->tolerance) {
            raised++;
        } else if (one->is_flat && one->level <= level) {
            clv_sample_add(&near, one->level);
        }
    }
    return 8 * lower <= 8 * on_table + all->count && 4 * raised <= all->count ? clv_sample_mean(&near) : NAN;
}

/* Between the centres of the cells, and level beyond the outermost. */
static double warp_at(const clv_grid *warp, clv_vec3 point) {
    double x = fmax(0, fmin((point.x - warp->west) / warp->cell - 0.5, (double)warp->columns - 1.001));
    double y = fmax(0, fmin((point.y - warp->south) / warp->cell - 0.5, (double)warp->rows - 1.001));
    const double *south = &warp->heights[(size_t)y * warp->columns + (size_t)x],
                 *north = south + warp->columns;
    x -= floor(x);
    y -= floor(y);
    return (1 - y) * ((1 - x) * south[0] + x * south[1]) + y * ((1 - x) * north[0] + x * north[1]);
}

static void unwarp(const clv_grid *warp, clv_vec3 *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        points[i].z -= warp_at(warp, points[i]);
    }
}

/* The trend turns the site as a table's plane does, and what is left of the surface is taken off its heights.
 */
static bool move_onto(clv_site *site, const clv_kriging *surface, const clv_grid *seen,
                      const clv_transects *transects, clv_error *error) {
    clv_vec3 summit = transects->summit;
    clv_table_plane plane = surface->trend;
    plane.point = (clv_vec3){summit.x, summit.y, clv_kriged_height(surface, summit)};
    double shrink =
        fmax((double)seen->columns, (double)seen->rows) / (seen->rows > 1 ? WARP_CELLS : WARP_CELLS_IN_LINE);
    double cell = shrink * seen->cell;
    clv_grid warp = {.columns = (size_t)((double)seen->columns / shrink) + 2,
                     .rows = (size_t)((double)seen->rows / shrink) + 2,
                     .west = seen->west - cell / 2,
                     .south = seen->south - cell / 2,
                     .cell = cell};
    if (!clv_grid_allocate(&warp, error)) {
        return false;
    }
    for (size_t i = 0; i < warp.columns * warp.rows; i++) {
        clv_vec3 point = clv_cell_point(&warp, i);
        point.z = clv_kriged_height(surface, point);
        warp.heights[i] = clv_height_over(plane, point);
    }
    unwarp(&warp, site->record->points, site->record->point_count);
    unwarp(&warp, site->mesh.vertices, site->mesh.vertex_count);
    clv_grid_free(&warp);
    plane.slope_x += transects->tilt.slope_x;
    plane.slope_y += transects->tilt.slope_y;
    clv_level_site(site, plane);
    return true;
}

/* Nothing shows the surface under the heap, so a rise or a dip there is a guess. */
static void warn_of_bulge(clv_site *site, const clv_kriging *surface, const clv_transects *transects,
                          const shelves *all) {
    clv_sample toes = {0};
    for (const shelf *one = all->items; one < all->items + all->count; one++) {
        clv_sample_add(&toes, clv_kriged_height(surface, one->first->point));
    }
    double bulge = clv_kriged_height(surface, transects->summit) - clv_sample_mean(&toes);
    if (fabs(bulge) > notable_bulge * transects->drop) {
        clv_notes_add(
            &site->observation->warnings,
            "the table is not flat, and was taken to lie %.2g mm %s under the summit than at the toe; "
            "check in the figure that no thin toe of the deposit was taken for it",
            1e3 * fabs(bulge), bulge > 0 ? "higher" : "lower");
    }
}

/* To the shelves at a flat level, or to all; and only to within a run-out of the toe. */
static bool fit_base(clv_site *site, const clv_relief *relief, const clv_transects *transects,
                     const shelves *all, double level, clv_base *base, clv_error *error) {
    clv_vec3 *points = clv_allocate(all->count * CLV_TRANSECT_STATIONS, sizeof *points, error);
    if (!points) {
        return false;
    }
    double runout = INFINITY;
    for (const shelf *one = all->items; one < all->items + all->count; one++) {
        runout = fmin(runout, hypot(one->first->point.x - transects->summit.x,
                                    one->first->point.y - transects->summit.y));
    }
    size_t count = 0, longest = 1 + (size_t)(2 * runout / transects->reach);
    for (const shelf *one = all->items; one < all->items + all->count; one++) {
        for (size_t i = 0;
             (isnan(level) || lies_at(all, one, level)) && i < longest && one->first + i < one->end; i++) {
            points[count++] = one->first[i].point;
        }
    }
    clv_kriging surface;
    bool ok = count == 0 || (clv_krige(points, count, all->tolerance / 3, 2 * runout, &surface, error) &&
                             move_onto(site, &surface, relief->seen, transects, error));
    for (size_t i = 0; ok && i < count; i++) {
        transects->scratch[i] = fabs(points[i].z - clv_kriged_height(&surface, points[i]));
    }
    if (ok && count > 0) {
        warn_of_bulge(site, &surface, transects, all);
    }
    *base = (clv_base){count > 0, CLV_DEVIATIONS_PER_MEDIAN * clv_median(transects->scratch, count)};
    free(points);
    return ok;
}

static double height_of_table(const clv_transects *transects) {
    double heights[CLV_TRANSECTS];
    for (size_t i = 0; i < transects->count; i++) {
        const clv_transect *line = &transects->lines[i];
        heights[i] = line->stations[line->count - 1].point.z;
    }
    return clv_median(heights, transects->count);
}

/* A narrow rim between the toe and the end of the record cannot tell the shape of the table under the heap.
 */
static bool is_mere_rim(const clv_transects *transects, const size_t *toes) {
    size_t narrow = 0;
    for (size_t i = 0; i < transects->count; i++) {
        narrow += (double)(transects->lines[i].count - toes[i]) < narrowest_rim * (double)toes[i];
    }
    return 2 * narrow > transects->count;
}

static bool stand_on_shelves(clv_site *site, const clv_relief *relief, const clv_transects *transects,
                             clv_base *base, clv_error *error) {
    size_t toes[CLV_TRANSECTS];
    if (!find_toes(transects, waviness(relief, transects), toes)) {
        return true;
    }
    shelves all = {.tolerance = fmax(3.5 * transects->height_noise, negligible * transects->drop)};
    for (size_t i = 0; i < transects->count; i++) {
        if (toes[i] < transects->lines[i].count) {
            add_shelf(transects, &transects->lines[i], toes[i], &all);
        }
    }
    double level = flat_level(&all);
    bool is_tilted = clv_table_tilt(transects->tilt) > 0;
    if (!is_tilted && (isnan(level) ? is_mere_rim(transects, toes) : fabs(level) <= all.tolerance)) {
        return true;
    }
    double thickness = level - height_of_table(transects);
    if (thickness > 2 * all.tolerance) {
        clv_notes_add(
            &site->observation->warnings,
            "the heap was measured over a level surface %.3g mm above the table, such as a board or a tray",
            1e3 * thickness);
    }
    return fit_base(site, relief, transects, &all, level, base, error);
}

/* The height at which most transects meet a cliff, or NaN. */
static double level_of_brinks(const clv_relief *relief, const clv_transects *transects) {
    double brinks[CLV_TRANSECTS];
    size_t count = 0, agreeing = 0;
    for (size_t i = 0; i < transects->count; i++) {
        brinks[count] = transects->lines[i].brink;
        count += !isnan(brinks[count]);
    }
    double level = clv_median(brinks, count), tolerance = 4 * relief->noise + transects->reach / 2;
    for (size_t i = 0; i < count; i++) {
        agreeing += fabs(brinks[i] - level) <= tolerance;
    }
    return 2 * agreeing > transects->count && level > 0 ? level : NAN;
}

/* A foot beyond a cliff is on the table under the board, so it counts only if hardly any other is found. */
static bool drop_feet_beyond_cliffs(clv_transects *transects) {
    size_t direct = 0;
    for (const clv_transect *line = transects->lines; line < transects->lines + transects->count; line++) {
        direct += line->foot < line->count && isnan(line->brink);
    }
    bool enough = 8 * direct > transects->count;
    for (clv_transect *line = transects->lines; enough && line < transects->lines + transects->count;
         line++) {
        line->foot = isnan(line->brink) ? line->foot : line->count;
    }
    return enough;
}

bool clv_stand_on_base(clv_site *site, const clv_relief *relief, clv_base *base, clv_error *error) {
    *base = (clv_base){0};
    clv_transects transects;
    bool ok = clv_walk_transects(relief, &transects, error);
    double pedestal = ok && !drop_feet_beyond_cliffs(&transects) ? level_of_brinks(relief, &transects) : NAN;
    if (isnan(pedestal)) {
        ok = ok && stand_on_shelves(site, relief, &transects, base, error);
    } else {
        clv_notes_add(&site->observation->warnings,
                      "the flank ends in a cliff %.3g mm above the table, which was taken as the rim of a "
                      "pedestal or a dish; only what lies above it was measured",
                      1e3 * pedestal);
        clv_level_site(site, (clv_table_plane){.point.z = pedestal});
        base->differs = true;
    }
    clv_transects_free(&transects);
    return ok;
}
