#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

bool clv_starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool clv_ends_with(const char *string, const char *ending) {
    size_t length = strlen(string), ending_length = strlen(ending);
    return length >= ending_length && strcmp(string + length - ending_length, ending) == 0;
}

static bool make_room(clv_text *text, size_t more) {
    clv_error error;
    if (!CLV_RESERVE(text->bytes, text->capacity, text->length + more + 1, &error)) {
        text->incomplete = true;
    }
    return !text->incomplete;
}

void clv_text_append(clv_text *text, const void *bytes, size_t length) {
    if (length > 0 && make_room(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        text->length += length;
        text->bytes[text->length] = '\0';
    }
}

void clv_text_printf(clv_text *text, const char *format, ...) {
    char *piece = NULL;
    va_list arguments;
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

const char *clv_text_string(const clv_text *text) {
    return text->length > 0 ? text->bytes : "";
}

bool clv_text_check(const clv_text *text, clv_error *error) {
    return !text->incomplete || clv_out_of_memory(error);
}

bool clv_text_copy(const clv_text *text, clv_text *copy, clv_error *error) {
    *copy = (clv_text){0};
    clv_text_append(copy, text->bytes, text->length);
    return clv_text_check(copy, error);
}

void clv_text_free(clv_text *text) {
    free(text->bytes);
    *text = (clv_text){0};
}

static bool holds(const clv_notes *notes, const char *note) {
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->items[i], note) == 0) {
            return true;
        }
    }
    return false;
}

void clv_notes_add(clv_notes *notes, const char *format, ...) {
    clv_error error;
    char *note = NULL;
    if (!CLV_RESERVE(notes->items, notes->capacity, notes->count + 1, &error)) {
        notes->incomplete = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&note, format, arguments);
    va_end(arguments);
    if (length < 0) {
        notes->incomplete = true;
    } else if (holds(notes, note)) {
        free(note);
    } else {
        notes->items[notes->count++] = note;
    }
}

static int in_byte_order(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void clv_notes_sort(clv_notes *notes) {
    if (notes->count > 0) {
        qsort(notes->items, notes->count, sizeof(char *), in_byte_order);
    }
}

bool clv_sorted_notes_hold(const clv_notes *notes, const char *note) {
    return notes->count > 0 && bsearch(&note, notes->items, notes->count, sizeof(char *), in_byte_order);
}

void clv_notes_free(clv_notes *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        free(notes->items[i]);
    }
    free(notes->items);
    *notes = (clv_notes){0};
}
