/* A double is m 2^e, and times 10^k it is m 5^k 2^(e + k). Up to k = 32 the product m 5^k fits in 128 bits,
 * so a shift gives its digits and the exact remainder by which they are rounded. That covers what the tables
 * of a run hold, and printf takes the numbers that are larger or smaller. */
#include "base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { DIGITS_MAX = 17, SCALE_MAX = 32, WHOLE_DIGITS_MAX = 20 };

// clang-format off
static const uint64_t tens[WHOLE_DIGITS_MAX] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000,
    1000000000000, 10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000,
    1000000000000000000, 10000000000000000000U};

static const uint64_t fives[SCALE_MAX / 2 + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625};

static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
                            "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
                            "8081828384858687888990919293949596979899";
// clang-format on

/* With zeros in front. */
static char *put_digits(char *at, uint64_t number, int count) {
    int left = count;
    for (; left >= 2; left -= 2, number /= 100) {
        memcpy(at + left - 2, pairs + 2 * (number % 100), 2);
    }
    if (left > 0) {
        *at = (char)('0' + number);
    }
    return at + count;
}

char *clv_put_whole(char *at, uint64_t number) {
    int count = 1;
    while (count < WHOLE_DIGITS_MAX && number >= tens[count]) {
        count++;
    }
    return put_digits(at, number, count);
}

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* The floor of the logarithm to base 2, for a normal number. */
static int binary_exponent(double number) {
    return (int)(bits_of(number) >> 52 & 0x7ff) - 1023;
}

/* |number| 10^scale, which must be under 10^19, rounded to the nearest and a tie to the even. */
static uint64_t scaled(double number, int scale) {
    const int half = scale / 2, shift = 52 - binary_exponent(number) - scale;
    const uint64_t mantissa = (bits_of(number) & ((1ULL << 52) - 1)) | 1ULL << 52;
    const wide product = (wide)fives[half] * fives[scale - half] * mantissa;
    if (shift <= 0 || shift >= 128) {
        return shift <= 0 ? (uint64_t)product << -shift : 0;
    }
    const uint64_t whole = (uint64_t)(product >> shift);
    const wide rest = product << (128 - shift), tie = (wide)1 << 127;
    return whole + ((rest | (whole & 1)) > tie);
}

/* The number is `digits`, of which there are `count`, with the first in the place of 10^exponent. The
 * exponent is under the count, and over -100. */
static char *lay_out(char *at, uint64_t digits, int count, int exponent) {
    if (exponent < 0 && exponent >= -4) {
        memset(at, '0', 5);
        at[1] = '.';
        at = put_digits(at + 1 - exponent, digits, count);
    } else {
        int before_point = exponent < 0 ? 1 : exponent + 1;
        char *end = put_digits(at + 1, digits, count);
        for (int i = 0; i < before_point; i++) {
            at[i] = at[i + 1];
        }
        at[before_point] = '.';
        at = end;
    }
    while (at[-1] == '0') {
        at--;
    }
    at -= at[-1] == '.';
    return exponent >= -4 ? at : put_digits(mempcpy(at, "e-", 2), (uint64_t)-exponent, 2);
}

char *clv_put_significant(char *at, double number, int digits) {
    /* With 78913 / 2^18 for log10(2), this is the decimal exponent or one less. */
    int exponent = (binary_exponent(number) * 78913 + (400 << 18)) / (1 << 18) - 400;
    const int scale = digits - 1 - exponent;
    if (number != 0 && (scale < 1 || scale > SCALE_MAX)) {
        return at + snprintf(at, CLV_DECIMAL_ROOM, "%.*g", digits, number);
    }
    *at = '-';
    at += signbit(number) != 0;
    if (number == 0) {
        *at = '0';
        return at + 1;
    }
    uint64_t rounded = scaled(number, scale);
    if (rounded >= tens[digits]) {
        rounded = scaled(number, scale - 1);
        exponent++;
    }
    return lay_out(at, rounded, digits, exponent);
}

char *clv_put_fixed(char *at, double number, int decimals) {
    if (decimals < 0 || decimals > DIGITS_MAX || !(fabs(number) < (double)tens[DIGITS_MAX - decimals])) {
        return NULL;
    }
    *at = '-';
    at += signbit(number) != 0;
    const uint64_t rounded = scaled(number, decimals);
    at = clv_put_whole(at, rounded / tens[decimals]);
    *at = '.';
    return put_digits(at + (decimals > 0), rounded % tens[decimals], decimals);
}
