#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void clv_error_set(clv_error *error, clv_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    error->cause = CLV_CAUSE_OTHER;
    error->place_length = error->line = 0;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void clv_error_prefix(clv_error *error, const char *format, ...) {
    const clv_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
    error->place_length = error->line = 0;
}

void clv_error_locate(clv_error *error, const char *file, size_t line) {
    char place[sizeof error->message];
    if (line > 0) {
        snprintf(place, sizeof place, "%s:%zu: ", file, line);
    } else {
        snprintf(place, sizeof place, "%s: ", file);
    }
    clv_error_prefix(error, "%s", place);
    error->place_length = strlen(place);
    error->line = line;
}

void clv_error_append(clv_error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
