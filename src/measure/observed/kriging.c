/* Kriging, or Gaussian process regression (Rasmussen and Williams 2006, algorithm 2.1). The covariance is
 * that of a random plane, waves with a squared-exponential correlation, and noise. The likeliest of a few
 * sizes of each is chosen, so heights that show no waves give a plane. */
#include "measure/observed/kriging.h"

#include "base/extent.h"
#include "base/memory.h"

enum { CELLS_ACROSS = 16, CELLS_IN_LINE = 96 };

static const double tilts[] = {0.003, 0.03};                     /* slopes */
static const double amplitudes[] = {1, 4, 16, 64};               /* in deviations of the noise */
static const double ranges[] = {0.1, 0.16, 0.25, 0.4, 0.7, 1.2}; /* in spans */
static const double level_spread = 100;                          /* in deviations of the noise */

typedef struct prior {
    double noise, tilt, amplitude, range;
} prior;

static double correlation(clv_vec3 a, clv_vec3 b, double range) {
    return exp(-((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) / (2 * range * range));
}

/* Leaves the points as offsets from their mean, which is the trend's point. */
static void average_in_cells(const clv_vec3 *points, size_t count, clv_kriging *surface) {
    clv_extent box = clv_extent_of(points, count);
    clv_vec3 size = clv_sub(box.high, box.low);
    size_t columns = size.y > 0 ? CELLS_ACROSS : CELLS_IN_LINE;
    double cell = fmax(1.001 * fmax(size.x, size.y) / (double)columns, 1e-12);
    clv_vec3 sums[CLV_KRIGING_POINTS] = {0}, total = {0};
    double counts[CLV_KRIGING_POINTS] = {0};
    for (const clv_vec3 *point = points; point < points + count; point++) {
        size_t index =
            (size_t)((point->y - box.low.y) / cell) * columns + (size_t)((point->x - box.low.x) / cell);
        sums[index] = clv_add(sums[index], *point);
        counts[index]++;
        total = clv_add(total, *point);
    }
    *surface = (clv_kriging){.trend.point = clv_scale(total, 1 / (double)count)};
    for (size_t i = 0; i < CLV_KRIGING_POINTS; i++) {
        if (counts[i] > 0) {
            surface->points[surface->count++] =
                clv_sub(clv_scale(sums[i], 1 / counts[i]), surface->trend.point);
        }
    }
}

/* Fills the lower Cholesky factor of the covariance, and the heights divided by it. Returns the log of the
 * likelihood, up to a constant. */
static double factorise(const clv_kriging *surface, prior guess, double *factor, double *whitened) {
    double likelihood = 0;
    for (size_t i = 0; i < surface->count; i++) {
        double *row = factor + i * surface->count;
        clv_vec3 a = surface->points[i];
        whitened[i] = a.z;
        for (size_t j = 0; j <= i; j++) {
            const double *other = factor + j * surface->count;
            clv_vec3 b = surface->points[j];
            double sum = pow(level_spread * guess.noise, 2) +
                         guess.tilt * guess.tilt * (a.x * b.x + a.y * b.y) +
                         guess.amplitude * guess.amplitude * correlation(a, b, guess.range);
            for (size_t k = 0; k < j; k++) {
                sum -= row[k] * other[k];
            }
            row[j] = j < i ? sum / other[j] : sqrt(fmax(sum, 0) + guess.noise * guess.noise);
            whitened[i] = j < i ? whitened[i] - row[j] * whitened[j] : whitened[i] / row[i];
        }
        likelihood -= whitened[i] * whitened[i] / 2 + log(row[i]);
    }
    return likelihood;
}

static prior likeliest_prior(clv_kriging *surface, double noise, double span, double *factor) {
    prior best = {noise, tilts[0], 0, span};
    double most = factorise(surface, best, factor, surface->weights);
    for (size_t i = 0; i < CLV_COUNT_OF(tilts); i++) {
        for (size_t j = 0; j < CLV_COUNT_OF(amplitudes); j++) {
            for (size_t k = 0; k < CLV_COUNT_OF(ranges); k++) {
                prior guess = {noise, tilts[i], amplitudes[j] * noise, ranges[k] * span};
                double likelihood = factorise(surface, guess, factor, surface->weights);
                best = likelihood > most ? guess : best;
                most = fmax(most, likelihood);
            }
        }
    }
    return best;
}

bool clv_krige(const clv_vec3 *points, size_t count, double noise, double span, clv_kriging *surface,
               clv_error *error) {
    average_in_cells(points, count, surface);
    size_t size = surface->count;
    double *factor = clv_allocate(size * size, sizeof *factor, error);
    if (!factor) {
        return false;
    }
    prior best = likeliest_prior(surface, noise, span, factor);
    double *weights = surface->weights;
    factorise(surface, best, factor, weights);
    for (size_t i = size; i-- > 0;) {
        for (size_t j = i + 1; j < size; j++) {
            weights[i] -= factor[j * size + i] * weights[j];
        }
        weights[i] /= factor[i * size + i];
    }
    free(factor);
    surface->range = best.range;
    for (size_t i = 0; i < size; i++) {
        surface->trend.point.z += pow(level_spread * noise, 2) * weights[i];
        surface->trend.slope_x += best.tilt * best.tilt * surface->points[i].x * weights[i];
        surface->trend.slope_y += best.tilt * best.tilt * surface->points[i].y * weights[i];
        weights[i] *= best.amplitude * best.amplitude;
    }
    return true;
}

double clv_kriged_height(const clv_kriging *surface, clv_vec3 point) {
    double height = point.z - clv_height_over(surface->trend, point);
    clv_vec3 offset = clv_sub(point, surface->trend.point);
    for (size_t i = 0; i < surface->count; i++) {
        height += surface->weights[i] * correlation(offset, surface->points[i], surface->range);
    }
    return height;
}
