#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

void clv_sample_add(clv_sample *sample, double value) {
    if (isnan(value)) {
        return;
    }
    double deviation = value - sample->mean;
    sample->count++;
    sample->mean += deviation / (double)sample->count;
    sample->squares += deviation * (value - sample->mean);
}

double clv_sample_mean(const clv_sample *sample) {
    return sample->count > 0 ? sample->mean : NAN;
}

double clv_sample_deviation(const clv_sample *sample) {
    return sample->count > 1 ? sqrt(sample->squares / (double)(sample->count - 1)) : NAN;
}

static double variance_of_mean(const clv_sample *sample) {
    return pow(clv_sample_deviation(sample), 2) / (double)sample->count;
}

double clv_sample_ci95(const clv_sample *sample) {
    return sample->count > 1 ? clv_student_t95((double)sample->count - 1) * sqrt(variance_of_mean(sample))
                             : NAN;
}

double clv_difference_ci95(const clv_sample *a, const clv_sample *b) {
    double from_a = variance_of_mean(a);
    double from_b = variance_of_mean(b);
    double variance = from_a + from_b;
    if (!(variance > 0)) {
        return variance;
    }
    double weights = from_a * from_a / (double)(a->count - 1) + from_b * from_b / (double)(b->count - 1);
    return clv_student_t95(variance * variance / weights) * sqrt(variance);
}

/* With t = sqrt(n) tan(x), Student's density is proportional to cos(x)^(n - 1). */
double clv_student_t95(double degrees_of_freedom) {
    enum { SLICES = 20000 };
    const double power = degrees_of_freedom - 1;
    const double width = fmin(M_PI / 2, 12 / sqrt(degrees_of_freedom)) / SLICES;
    double total = 0;
    for (int i = 0; i < SLICES; i++) {
        total += pow(cos((i + 0.5) * width), power);
    }
    double left = 0.95 * total;
    for (int i = 0; i < SLICES; i++) {
        double slice = pow(cos((i + 0.5) * width), power);
        if (slice >= left) {
            return sqrt(degrees_of_freedom) * tan((i + left / slice) * width);
        }
        left -= slice;
    }
    return NAN;
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void clv_sort_numbers(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, ascending);
}

/* Hoare's selection. */
double clv_select_number(double *numbers, size_t count, size_t rank) {
    const long wanted = (long)rank;
    for (long low = 0, high = (long)count - 1; low < high;) {
        const double pivot = numbers[wanted];
        long left = low, right = high;
        while (left <= right) {
            while (numbers[left] < pivot) {
                left++;
            }
            while (numbers[right] > pivot) {
                right--;
            }
            if (left <= right) {
                const double held = numbers[left];
                numbers[left++] = numbers[right];
                numbers[right--] = held;
            }
        }
        low = right < wanted ? left : low;
        high = left > wanted ? right : high;
    }
    return numbers[rank];
}
