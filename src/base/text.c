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

char *clv_text_grow(clv_text *text, size_t more) {
    clv_error error;
    if (!CLV_RESERVE(text->bytes, text->capacity, text->length + more + 1, &error)) {
        text->incomplete = true;
    }
    if (text->incomplete) {
        return NULL;
    }
    text->bytes[text->length] = '\0';
    return text->bytes + text->length;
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

static const clv_subject no_subject = {.topic = CLV_TOPIC_OTHER};

/* Makes room for one more item. Most lists have no subjects, and so allocate none. */
static bool reserve_note(clv_notes *notes, bool has_subject) {
    clv_error error;
    return CLV_RESERVE(notes->items, notes->capacity, notes->count + 1, &error) &&
           (!has_subject || CLV_RESERVE(notes->subjects, notes->subject_capacity, notes->count + 1, &error));
}

__attribute__((format(printf, 3, 0))) static void add_note(clv_notes *notes, const clv_subject *subject,
                                                           const char *format, va_list arguments) {
    const bool has_subject = subject != &no_subject;
    char *note = NULL;
    if (!reserve_note(notes, has_subject) || vasprintf(&note, format, arguments) < 0) {
        notes->incomplete = true;
        return;
    }
    if (holds(notes, note)) {
        free(note);
        return;
    }
    notes->items[notes->count++] = note;
    for (; has_subject && notes->subject_count < notes->count; notes->subject_count++) {
        notes->subjects[notes->subject_count] =
            notes->subject_count + 1 == notes->count ? *subject : no_subject;
    }
}

void clv_notes_add(clv_notes *notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(notes, &no_subject, format, arguments);
    va_end(arguments);
}

void clv_notes_add_about(clv_notes *notes, const clv_subject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(notes, subject, format, arguments);
    va_end(arguments);
}

void clv_note_no_effect(clv_notes *notes, const char *key, const char *format, ...) {
    clv_subject subject = {.topic = CLV_TOPIC_UNUSED_KEY};
    snprintf(subject.key, sizeof subject.key, "%s", key);
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    clv_notes_add_about(notes, &subject, "%s has no effect%s", key, reason);
}

const clv_subject *clv_notes_subject(const clv_notes *notes, size_t index) {
    return index < notes->subject_count ? &notes->subjects[index] : &no_subject;
}

void clv_copy_notes(const clv_notes *from, clv_notes *to) {
    for (size_t i = 0; i < from->count; i++) {
        clv_notes_add_about(to, clv_notes_subject(from, i), "%s", from->items[i]);
    }
}

void clv_notes_remove(clv_notes *notes, clv_note_topic topic) {
    size_t kept = 0, subjects_kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        if (clv_notes_subject(notes, i)->topic == topic) {
            free(notes->items[i]);
            continue;
        }
        notes->items[kept++] = notes->items[i];
        if (i < notes->subject_count) {
            notes->subjects[subjects_kept++] = notes->subjects[i];
        }
    }
    notes->count = kept;
    notes->subject_count = subjects_kept;
}

static int in_byte_order(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void clv_notes_sort(clv_notes *notes) {
    notes->subject_count = 0;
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
    free(notes->subjects);
    *notes = (clv_notes){0};
}
