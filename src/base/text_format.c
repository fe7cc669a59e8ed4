/* Tables and figures are millions of numbers, over which glibc's printf takes most of the time of writing
 * them. So the plain conversions are done here, straight into the text. A format with any other is left whole
 * to vasprintf, and both give the same bytes. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/text.h"

enum { DIGITS_MAX = 17, USUAL_PRECISION = 6 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* From after the point. */
static int take_precision(const char **format, va_list *arguments) {
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    int precision = 0;
    for (; is_digit(**format) && precision <= DIGITS_MAX; ++*format) {
        precision = 10 * precision + (**format - '0');
    }
    return precision;
}

static char *put_signed(char *at, int number) {
    *at = '-';
    return clv_put_whole(at + (number < 0), (uint64_t)llabs(number));
}

/* Takes a conversion from after its per cent sign. NULL where it is not a plain one. */
static char *put_conversion(char *at, const char **format, va_list *arguments) {
    const bool has_precision = **format == '.';
    *format += has_precision;
    const int precision = has_precision ? take_precision(format, arguments) : USUAL_PRECISION;
    const char kind = *(*format)++;
    if (kind == 'g' && precision >= 1 && precision <= DIGITS_MAX) {
        return clv_put_significant(at, va_arg(*arguments, double), precision);
    }
    if (kind == 'f') {
        return clv_put_fixed(at, va_arg(*arguments, double), precision);
    }
    if (has_precision) {
        return NULL;
    }
    if (kind == 'c') {
        *at = (char)va_arg(*arguments, int);
        return at + 1;
    }
    if ((kind == 'z' || kind == 'l') && *(*format)++ == 'u') {
        return clv_put_whole(at, va_arg(*arguments, unsigned long));
    }
    return kind == 'd'   ? put_signed(at, va_arg(*arguments, int))
           : kind == 'u' ? clv_put_whole(at, va_arg(*arguments, unsigned))
                         : NULL;
}

/* False where the format is not plain. */
static bool append_plain(clv_text *text, const char *format, va_list *arguments) {
    while (*format && !text->incomplete) {
        if (format[0] == '%' && format[1] == 's') {
            const char *string = va_arg(*arguments, const char *);
            string = string ? string : "(null)";
            clv_text_append(text, string, strlen(string));
            format += 2;
            continue;
        }
        char *at = clv_text_room(text, CLV_DECIMAL_ROOM);
        if (!at) {
            break;
        }
        if (*format == '%') {
            format++;
            at = put_conversion(at, &format, arguments);
        } else {
            for (const char *end = at + CLV_DECIMAL_ROOM; at < end && *format && *format != '%';) {
                *at++ = *format++;
            }
        }
        if (!at) {
            return false;
        }
        clv_text_end_at(text, at);
    }
    return true;
}

void clv_text_printf(clv_text *text, const char *format, ...) {
    const size_t before = text->length;
    va_list arguments;
    va_start(arguments, format);
    const bool is_plain = append_plain(text, format, &arguments);
    va_end(arguments);
    if (is_plain) {
        return;
    }
    clv_text_end_at(text, text->bytes + before);
    char *piece = NULL;
    va_start(arguments, format);
    int length = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text->incomplete = true;
        return;
    }
    clv_text_append(text, piece, (size_t)length);
    free(piece);
}
