/* Stored state: named, versioned chunks of tables, whose columns go by name, so that no file depends on how a
 * struct is laid out. docs/checkpoints.md gives the bytes.
 *
 * Each call below writes when the archive is being saved and reads when it is being loaded, so one function
 * describes both ways. A chunk's tables are read in the order in which they were written. The first failure
 * sticks: later calls do nothing, leave their lists empty and return false. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "base/vector.h"

/* A column. Its name is part of the format, and its type is a letter of Python's struct module. */
typedef struct clv_member {
    const char *name;
    char type;
    unsigned since;      /* the first version of its chunk that has it; 0 for all */
    size_t offset, size; /* a retired column has no size */
} clv_member;

typedef struct clv_layout {
    const clv_member *members;
    size_t member_count;
    size_t stride;
} clv_layout;

// clang-format off
#define CLV_STORED_AS(type, letter) type *: (letter), type(*)[]: (letter) // NOLINT(bugprone-macro-parentheses)
#define CLV_STORED_TYPE(address) _Generic((address),                                                         \
    CLV_STORED_AS(double, 'd'), CLV_STORED_AS(clv_vec3, 'd'), CLV_STORED_AS(clv_quat, 'd'),                  \
    CLV_STORED_AS(clv_mat3, 'd'), CLV_STORED_AS(float, 'f'), CLV_STORED_AS(bool, '?'),                       \
    CLV_STORED_AS(char, 's'), CLV_STORED_AS(uint8_t, 'B'), CLV_STORED_AS(uint16_t, 'H'),                     \
    CLV_STORED_AS(int32_t, 'i'), CLV_STORED_AS(uint32_t, 'I'), CLV_STORED_AS(int64_t, 'q'),                  \
    CLV_STORED_AS(uint64_t, 'Q'))

/* A number, a vector or an array of them, also inside another member. An array may have grown since the file
 * was written. CLV_MEMBER stores a member under its own name, so one that is renamed must keep the old name
 * through CLV_MEMBER_AS. A file that lacks a column is refused, unless its chunk is older than the version
 * in CLV_MEMBER_SINCE; the member is then left as it is. */
#define CLV_MEMBER_SINCE(version, name, type, member)                                                        \
    {name, CLV_STORED_TYPE(&((type *)0)->member), version, offsetof(type, member), sizeof(((type *)0)->member)}
#define CLV_MEMBER_AS(name, type, member) CLV_MEMBER_SINCE(0, name, type, member)
#define CLV_MEMBER(type, member) CLV_MEMBER_AS(#member, type, member)

/* A column of earlier versions, which is skipped in loading and no longer written. */
#define CLV_RETIRED_MEMBER(name) {name, 0, 0, 0, 0}

#define CLV_LAYOUT(type, ...)                                                                                \
    {(const clv_member[]){__VA_ARGS__}, sizeof((const clv_member[]){__VA_ARGS__}) / sizeof(clv_member),      \
     sizeof(type)}

/* For a table of bare numbers or vectors. */
#define CLV_PLAIN_LAYOUT(type) CLV_LAYOUT(type, {"value", CLV_STORED_TYPE((type *)0), 0, 0, sizeof(type)})
// clang-format on

extern const clv_layout clv_doubles, clv_floats, clv_vectors, clv_octets, clv_words32, clv_words64;

/* Start it as {0} to save, or with clv_archive_open or clv_archive_read to load. */
typedef struct clv_archive {
    bool loading;
    bool failed;
    clv_error error;
    clv_text bytes;
    size_t chunk;     /* where the present chunk starts; 0 before the first */
    unsigned version; /* of that chunk, in loading */
    size_t at, stop;  /* of its tables, in loading */
} clv_archive;

/* Takes the bytes, and checks every chunk's length and checksum. The message leaves out the path. */
bool clv_archive_open(clv_text *bytes, clv_archive *archive, clv_error *error);
bool clv_archive_read(const char *path, clv_archive *archive, clv_error *error);

/* Whether a file is an archive, sound or not: it begins or ends as one does, or it is empty. */
bool clv_resembles_archive(const char *path);

/* Ends a saved archive, whose `bytes` are then the file. */
bool clv_archive_seal(clv_archive *archive, clv_error *error);

/* Seals it, and writes the file whole or not at all. */
bool clv_archive_write(clv_archive *archive, const char *path, clv_error *error);

/* Gives the first failure, if there was one. */
bool clv_archive_check(const clv_archive *archive, clv_error *error);
void clv_archive_free(clv_archive *archive);

/* Starts or finds a chunk, whose name is its own in the archive. `version` counts from 1, and rises whenever
 * tables or columns are added or change their meaning. Returns the version of the file, for migrations, or 0
 * on failure: a later one is refused. */
unsigned clv_archive_chunk(clv_archive *archive, const char *name, unsigned version);
bool clv_archive_has(const clv_archive *archive, const char *chunk);

/* A table of exactly `count` rows, in memory that exists. */
bool clv_archive_rows(clv_archive *archive, const char *name, const clv_layout *layout, void *items,
                      size_t count);

/* A table of any length. Loading frees the array whose pointer is at `array_address`, and makes a zeroed one;
 * an empty one is NULL. `capacity` may be NULL. */
bool clv_archive_list(clv_archive *archive, const char *name, const clv_layout *layout, void *array_address,
                      size_t *count, size_t *capacity);

/* The same without any columns, for items of `size` that each go on to store tables of their own. */
bool clv_archive_items(clv_archive *archive, const char *name, size_t size, void *array_address,
                       size_t *count, size_t *capacity);

/* Loading replaces what was there. The string may be NULL. */
bool clv_archive_string(clv_archive *archive, const char *name, char **string);
bool clv_archive_text(clv_archive *archive, const char *name, clv_text *text);
bool clv_archive_notes(clv_archive *archive, const char *name, clv_notes *notes);

/* For what was loaded and is about to be trusted: `what` is as in "a link to a missing grain". */
bool clv_archive_require(clv_archive *archive, bool holds, const char *what);

/* Takes on the failure of other work, such as an allocation. Returns false. */
bool clv_archive_fail(clv_archive *archive, const clv_error *cause);
