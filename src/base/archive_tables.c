/* The tables inside an archive's chunks. */
#include "base/archive.h"

#include <string.h>

#include "base/memory.h"

const clv_layout clv_doubles = CLV_PLAIN_LAYOUT(double);
const clv_layout clv_floats = CLV_PLAIN_LAYOUT(float);
const clv_layout clv_vectors = CLV_PLAIN_LAYOUT(clv_vec3);
const clv_layout clv_octets = CLV_PLAIN_LAYOUT(uint8_t);
const clv_layout clv_words32 = CLV_PLAIN_LAYOUT(uint32_t);
const clv_layout clv_words64 = CLV_PLAIN_LAYOUT(uint64_t);

enum { COLUMNS_MAX = 64 };

typedef struct table_head {
    const char *name;
    uint64_t rows;
    uint32_t columns;
} table_head;

static void put_name(clv_archive *archive, const char *name) {
    clv_text_append(&archive->bytes, name, strlen(name) + 1);
}

static void put_column(clv_archive *archive, const clv_member *member, size_t stride, const char *items,
                       size_t rows) {
    clv_text *bytes = &archive->bytes;
    const uint32_t size = (uint32_t)member->size;
    put_name(archive, member->name);
    clv_text_append(bytes, &member->type, 1);
    clv_text_append(bytes, &size, sizeof size);
    if (size == stride && rows > 0) {
        clv_text_append(bytes, items, rows * size);
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        clv_text_append(bytes, items + row * stride + member->offset, size);
    }
}

static bool put_table(clv_archive *archive, const char *name, const clv_layout *layout, const void *items,
                      uint64_t rows) {
    uint32_t columns = 0;
    for (size_t i = 0; i < layout->member_count; i++) {
        columns += layout->members[i].size > 0;
    }
    put_name(archive, name);
    clv_text_append(&archive->bytes, &rows, sizeof rows);
    clv_text_append(&archive->bytes, &columns, sizeof columns);
    for (size_t i = 0; i < layout->member_count; i++) {
        if (layout->members[i].size > 0) {
            put_column(archive, &layout->members[i], layout->stride, items, rows);
        }
    }
    return true;
}

static bool refuse_table(clv_archive *archive, const char *table, const char *fault) {
    archive->failed = !clv_refuse(&archive->error, "the file does not fit: its table '%s' %s", table, fault);
    return false;
}

static size_t bytes_left(const clv_archive *archive) {
    return archive->stop - archive->at;
}

static bool take(clv_archive *archive, void *into, size_t size) {
    if (size > bytes_left(archive)) {
        return false;
    }
    memcpy(into, archive->bytes.bytes + archive->at, size);
    archive->at += size;
    return true;
}

static const char *take_name(clv_archive *archive) {
    const char *name = archive->bytes.bytes + archive->at;
    size_t length = strnlen(name, bytes_left(archive));
    if (length == bytes_left(archive)) {
        return NULL;
    }
    archive->at += length + 1;
    return name;
}

/* Every row takes at least a byte of what follows, which bounds what a file can make us allocate. */
static bool take_head(clv_archive *archive, const char *name, table_head *head) {
    head->name = take_name(archive);
    if (!head->name || strcmp(head->name, name) != 0) {
        return refuse_table(archive, name, "is missing");
    }
    return (take(archive, &head->rows, sizeof head->rows) &&
            take(archive, &head->columns, sizeof head->columns) && head->rows <= bytes_left(archive)) ||
           refuse_table(archive, name, "is cut short");
}

static const clv_member *find_member(const clv_layout *layout, const char *name) {
    for (size_t i = 0; i < layout->member_count; i++) {
        if (strcmp(layout->members[i].name, name) == 0) {
            return &layout->members[i];
        }
    }
    return NULL;
}

/* A truth value is 0 or 1, and a name ends, whatever the file holds. */
static void tidy(const clv_member *member, char *value) {
    for (size_t i = 0; member->type == '?' && i < member->size; i++) {
        value[i] = (char)(value[i] != 0);
    }
    if (member->type == 's') {
        value[member->size - 1] = '\0';
    }
}

/* Marks the member that it fills in `found`. */
static bool take_column(clv_archive *archive, const table_head *head, const clv_layout *layout, char *items,
                        bool *found) {
    const char *name = take_name(archive);
    char type = 0;
    uint32_t size = 0;
    if (!name || !take(archive, &type, 1) || !take(archive, &size, sizeof size) || size == 0 ||
        head->rows > bytes_left(archive) / size) {
        return refuse_table(archive, head->name, "is cut short");
    }
    const clv_member *member = find_member(layout, name);
    if (member && member->size == 0) {
        archive->at += head->rows * size;
        return true;
    }
    if (!member || member->type != type || member->size < size) {
        refuse_table(archive, head->name, "has a column that this version does not know");
        clv_error_append(&archive->error, ", '%.60s'", name);
        return false;
    }
    found[member - layout->members] = true;
    for (size_t row = 0; row < head->rows; row++) {
        char *value = items + row * layout->stride + member->offset;
        take(archive, value, size);
        tidy(member, value);
    }
    return true;
}

static bool take_columns(clv_archive *archive, const table_head *head, const clv_layout *layout,
                         void *items) {
    bool found[COLUMNS_MAX] = {0};
    if (layout->member_count > COLUMNS_MAX) {
        return refuse_table(archive, head->name, "has too many columns");
    }
    for (uint32_t i = 0; i < head->columns; i++) {
        if (!take_column(archive, head, layout, items, found)) {
            return false;
        }
    }
    for (size_t i = 0; i < layout->member_count; i++) {
        const clv_member *member = &layout->members[i];
        if (!found[i] && member->size > 0 && member->since <= archive->version) {
            refuse_table(archive, head->name, "lacks a column");
            clv_error_append(&archive->error, ", '%s'", member->name);
            return false;
        }
    }
    return true;
}

bool clv_archive_rows(clv_archive *archive, const char *name, const clv_layout *layout, void *items,
                      size_t count) {
    if (archive->failed || !archive->loading) {
        return !archive->failed && put_table(archive, name, layout, items, count);
    }
    table_head head;
    return take_head(archive, name, &head) &&
           (head.rows == count || refuse_table(archive, name, "has the wrong number of rows")) &&
           take_columns(archive, &head, layout, items);
}

/* NULL for an empty table too. */
static void *take_list(clv_archive *archive, const char *name, const clv_layout *layout, size_t *count) {
    table_head head;
    *count = 0;
    if (archive->failed || !take_head(archive, name, &head)) {
        return NULL;
    }
    void *items = head.rows > 0 ? clv_allocate(head.rows, layout->stride, &archive->error) : NULL;
    archive->failed = head.rows > 0 && !items;
    if (archive->failed || !take_columns(archive, &head, layout, items)) {
        free(items);
        return NULL;
    }
    *count = head.rows;
    return items;
}

bool clv_archive_list(clv_archive *archive, const char *name, const clv_layout *layout, void *array_address,
                      size_t *count, size_t *capacity) {
    void *items = NULL;
    memcpy(&items, array_address, sizeof items);
    if (!archive->loading) {
        return clv_archive_rows(archive, name, layout, items, *count);
    }
    free(items);
    items = take_list(archive, name, layout, count);
    memcpy(array_address, &items, sizeof items);
    if (capacity) {
        *capacity = *count;
    }
    return !archive->failed;
}

bool clv_archive_items(clv_archive *archive, const char *name, size_t size, void *array_address,
                       size_t *count, size_t *capacity) {
    return clv_archive_list(archive, name, &(clv_layout){.stride = size}, array_address, count, capacity);
}

/* With its NUL, so that an empty string differs from none. */
static bool terminated(clv_archive *archive, const char *name, char **bytes, size_t *size) {
    if (clv_archive_list(archive, name, &clv_octets, bytes, size, NULL) && archive->loading && *size > 0) {
        (*bytes)[*size - 1] = '\0';
    }
    return !archive->failed;
}

bool clv_archive_string(clv_archive *archive, const char *name, char **string) {
    size_t size = *string ? strlen(*string) + 1 : 0;
    return terminated(archive, name, string, &size);
}

bool clv_archive_text(clv_archive *archive, const char *name, clv_text *text) {
    size_t size = text->bytes ? text->length + 1 : 0;
    terminated(archive, name, &text->bytes, &size);
    if (archive->loading) {
        *text = (clv_text){.bytes = text->bytes, .length = size > 0 ? size - 1 : 0, .capacity = size};
    }
    return !archive->failed;
}

bool clv_archive_notes(clv_archive *archive, const char *name, clv_notes *notes) {
    if (archive->loading) {
        clv_notes_free(notes);
    }
    clv_archive_items(archive, name, sizeof *notes->items, &notes->items, &notes->count, &notes->capacity);
    for (size_t i = 0; i < notes->count; i++) {
        clv_archive_string(archive, "note", &notes->items[i]);
        clv_archive_require(archive, notes->items[i] != NULL, "a note without its text");
    }
    return !archive->failed;
}
