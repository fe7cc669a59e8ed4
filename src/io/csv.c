#include "io/csv.h"

#include <math.h>

#include "base/decimal.h"

static void write_cell(bool follows_comma, double number, int digits, clv_text *csv) {
    char *at = clv_text_room(csv, 1 + CLV_DECIMAL_ROOM);
    if (at) {
        *at = ',';
        at += follows_comma;
        clv_text_end_at(csv, isfinite(number) ? clv_put_significant(at, number, digits) : at);
    }
}

void clv_write_csv_numbers(const double *numbers, size_t count, clv_text *csv) {
    for (size_t i = 0; i < count; i++) {
        write_cell(i > 0, numbers[i], 9, csv);
    }
}

void clv_end_csv_row(const double *numbers, size_t count, clv_text *csv) {
    clv_write_csv_numbers(numbers, count, csv);
    clv_text_append(csv, "\n", 1);
}

void clv_add_csv_cell(double number, int digits, clv_text *csv) {
    write_cell(true, number, digits, csv);
}
