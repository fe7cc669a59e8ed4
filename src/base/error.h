/* A function that can fail returns false and fills the clv_error that is its last argument. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "colluvia/status.h"

#define CLV_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* For callers that act on why something failed. A message is for people, and no code reads one. */
typedef enum clv_cause {
    CLV_CAUSE_OTHER,
    CLV_CAUSE_NO_MEMORY,
    CLV_CAUSE_SYSTEM, /* the system withheld a file, a folder or a worker, and may not do so next time */
    CLV_CAUSE_WATER,  /* free water became unstable, or was lost */
} clv_cause;

typedef struct clv_error {
    clv_status status;
    clv_cause cause;
    char message[2048];
    size_t place_length; /* of the "file:line: " that clv_error_locate put at the start; 0 without one */
    size_t line;         /* of that place; 0 for a whole file */
} clv_error;

/* Its cause is CLV_CAUSE_OTHER. */
void clv_error_set(clv_error *error, clv_status status, const char *format, ...) CLV_PRINTF(3);

/* Puts the place in front of the cause: "scan.stl: " before "the file is empty". */
void clv_error_prefix(clv_error *error, const char *format, ...) CLV_PRINTF(2);

/* Puts "file:line: " in front, or "file: " for line 0, in a way that clv_error_reason can leave out again. */
void clv_error_locate(clv_error *error, const char *file, size_t line);

/* The message without the place that it starts with. */
static inline const char *clv_error_reason(const clv_error *error) {
    return error->message + error->place_length;
}

/* Puts advice after the cause. */
void clv_error_append(clv_error *error, const char *format, ...) CLV_PRINTF(2);

static inline bool clv_error_blame(clv_error *error, clv_cause cause) {
    error->cause = cause;
    return false;
}

/* Each is false, so that `return clv_fail(...)` reads as it acts. */
#define clv_fail(error, ...) (clv_error_set(error, CLV_FAILED, __VA_ARGS__), false)
#define clv_refuse(error, ...) (clv_error_set(error, CLV_BAD_INPUT, __VA_ARGS__), false)
#define clv_fail_at(error, ...) (clv_error_prefix(error, __VA_ARGS__), false)
#define clv_fail_in(file, line, error) (clv_error_locate(error, file, line), false)
#define clv_refuse_in(file, line, error, ...)                                                                \
    (clv_error_set(error, CLV_BAD_INPUT, __VA_ARGS__), clv_fail_in(file, line, error))
#define clv_fail_for(why, error, ...)                                                                        \
    (clv_error_set(error, CLV_FAILED, __VA_ARGS__), clv_error_blame(error, why))
#define clv_refuse_for(why, error, ...)                                                                      \
    (clv_error_set(error, CLV_BAD_INPUT, __VA_ARGS__), clv_error_blame(error, why))
#define clv_out_of_memory(error) clv_fail_for(CLV_CAUSE_NO_MEMORY, error, "out of memory")
