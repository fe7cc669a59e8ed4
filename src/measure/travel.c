#include "measure/travel.h"

#include "base/memory.h"
#include "measure/pair_contacts.h"

bool clv_follow_grains(clv_travel *travel, const clv_snapshot *snapshot, clv_vec3 period, clv_error *error) {
    if (!CLV_RESERVE(travel->displacements, travel->capacity, snapshot->grain_count, error)) {
        return false;
    }
    /* New grains have the highest ids, so the list can be closed up in place. */
    size_t known = 0;
    for (size_t i = 0; i < snapshot->grain_count; i++) {
        const clv_grain grain = clv_grain_at(snapshot, i);
        while (known < travel->count && travel->displacements[known].id < grain.id) {
            known++;
        }
        clv_displacement displacement = {.id = grain.id, .start = grain.position, .joined = travel->started};
        displacement = known < travel->count ? travel->displacements[known++] : displacement;
        clv_vec3 away = clv_sub(grain.position, displacement.start);
        clv_vec3 back = clv_arm_to(&grain, clv_add(displacement.start, displacement.moved), period);
        displacement.moved = clv_length(period) > 0 ? clv_sub(displacement.moved, back) : away;
        displacement.furthest = clv_larger(clv_length(displacement.moved), displacement.furthest);
        travel->displacements[i] = displacement;
        travel->start_mass += travel->started || grain.fixed ? 0 : grain.mass - grain.water;
    }
    travel->count = snapshot->grain_count;
    travel->started = true;
    return true;
}

double clv_static_share(const clv_travel *travel, const clv_snapshot *snapshot, double size_mean) {
    double mass = 0;
    for (size_t i = 0; i < travel->count; i++) {
        const clv_grain grain = clv_grain_at(snapshot, i);
        if (!grain.fixed && clv_stayed_still(&travel->displacements[i], size_mean)) {
            mass += grain.mass - grain.water;
        }
    }
    return travel->start_mass > 0 ? mass / travel->start_mass : NAN;
}

double clv_arrest_time(const clv_series *series, double size_mean) {
    if (series->count == 0) {
        return NAN;
    }
    const double *before = series->rows[0].values;
    double end = series->rows[series->count - 1].values[CLV_SERIES_FRONT];
    double mark = end - size_mean / 2;
    for (size_t i = 1; i < series->count && end - series->rows[0].values[CLV_SERIES_FRONT] >= size_mean;
         i++) {
        const double *now = series->rows[i].values;
        if (now[CLV_SERIES_FRONT] >= mark) {
            double share =
                (mark - before[CLV_SERIES_FRONT]) / (now[CLV_SERIES_FRONT] - before[CLV_SERIES_FRONT]);
            return before[CLV_SERIES_TIME] + share * (now[CLV_SERIES_TIME] - before[CLV_SERIES_TIME]);
        }
        before = isnan(now[CLV_SERIES_FRONT]) ? before : now;
    }
    return NAN;
}
