#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void clv_error_set(clv_error *error, clv_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    error->cause = CLV_CAUSE_OTHER;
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
}

void clv_error_append(clv_error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
