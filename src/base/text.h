/* Growing text, and lists of messages. Start either as {0}.
 *
 * Appending never fails on the spot: a failure sets `incomplete`, which is checked once at the end. */
#pragma once

#include <stddef.h>

#include "base/error.h"

bool clv_starts_with(const char *string, const char *start);
bool clv_ends_with(const char *string, const char *ending);

typedef struct clv_text {
    char *bytes; /* ends in a NUL; NULL while empty */
    size_t length, capacity;
    bool incomplete;
} clv_text;

void clv_text_append(clv_text *text, const void *bytes, size_t length);
void clv_text_printf(clv_text *text, const char *format, ...) CLV_PRINTF(2);
const char *clv_text_string(const clv_text *text);
bool clv_text_check(const clv_text *text, clv_error *error);

/* Into an empty text, which stays empty on failure. */
bool clv_text_copy(const clv_text *text, clv_text *copy, clv_error *error);
void clv_text_free(clv_text *text);

typedef struct clv_notes {
    char **items;
    size_t count, capacity;
    bool incomplete;
} clv_notes;

/* Adds the message unless the list holds it already. */
void clv_notes_add(clv_notes *notes, const char *format, ...) CLV_PRINTF(2);

/* Into byte order, which the search needs. */
void clv_notes_sort(clv_notes *notes);
bool clv_sorted_notes_hold(const clv_notes *notes, const char *note);
void clv_notes_free(clv_notes *notes);
