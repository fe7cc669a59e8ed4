/* An archive's frame: its signature, and chunks with their checksums. */
#include "base/archive.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(bool) == 1,
               "archives are little-endian, and are copied without conversion");

/* The line ends and the high bit show a file that was copied as text. */
static const char SIGNATURE[] = "\x89"
                                "CLV\r\n\x1a\n";
static const char LAST_CHUNK[] = "end";
enum { SIGNATURE_SIZE = sizeof SIGNATURE - 1, CHUNK_NAME_SIZE = 24 };

typedef struct chunk_head {
    uint32_t checksum; /* of the rest of the head, and of the tables */
    uint32_t version;
    uint64_t length;
    char name[CHUNK_NAME_SIZE];
} chunk_head;

_Static_assert(sizeof(chunk_head) == 16 + CHUNK_NAME_SIZE, "the head has no padding");

static chunk_head head_at(const clv_archive *archive, size_t start) {
    chunk_head head;
    memcpy(&head, archive->bytes.bytes + start, sizeof head);
    head.name[CHUNK_NAME_SIZE - 1] = '\0';
    return head;
}

static uint32_t checksum_at(const clv_archive *archive, size_t start, size_t length) {
    const char *covered = archive->bytes.bytes + start + sizeof(uint32_t);
    return libdeflate_crc32(0, covered, sizeof(chunk_head) - sizeof(uint32_t) + length);
}

static bool check_chunks(const clv_archive *archive, clv_error *error) {
    const size_t size = archive->bytes.length;
    if (size == 0) {
        return clv_refuse(error, "the file is empty");
    }
    if (memcmp(archive->bytes.bytes, SIGNATURE, size < SIGNATURE_SIZE ? size : SIGNATURE_SIZE) != 0) {
        return clv_refuse(error, "the file is damaged, or is not Colluvia's: its first bytes are wrong");
    }
    for (size_t start = SIGNATURE_SIZE; start + sizeof(chunk_head) <= size;) {
        chunk_head head = head_at(archive, start);
        if (head.length > size - start - sizeof head) {
            break;
        }
        if (head.checksum != checksum_at(archive, start, head.length)) {
            return clv_refuse(error, "the file is damaged: the chunk at byte %zu fails its checksum", start);
        }
        start += sizeof head + head.length;
        if (strcmp(head.name, LAST_CHUNK) == 0) {
            return start == size || clv_refuse(error, "the file is damaged: it goes on after its end");
        }
    }
    return clv_refuse(error, "the file is cut short, at %zu bytes", size);
}

bool clv_archive_open(clv_text *bytes, clv_archive *archive, clv_error *error) {
    *archive = (clv_archive){.loading = true, .bytes = *bytes};
    *bytes = (clv_text){0};
    if (!check_chunks(archive, error)) {
        clv_archive_free(archive);
        return false;
    }
    return true;
}

bool clv_archive_read(const char *path, clv_archive *archive, clv_error *error) {
    clv_text bytes;
    *archive = (clv_archive){0};
    return clv_read_file(path, SIZE_MAX - 1, &bytes, error) && clv_archive_open(&bytes, archive, error);
}

bool clv_resembles_archive(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char start[SIGNATURE_SIZE];
    size_t length = fread(start, 1, sizeof start, file);
    chunk_head last;
    const chunk_head end = {.version = 1, .name = "end"};
    bool resembles =
        (!ferror(file) && memcmp(start, SIGNATURE, length) == 0) ||
        (fseek(file, -(long)sizeof last, SEEK_END) == 0 && fread(&last, sizeof last, 1, file) == 1 &&
         last.version == end.version && memcmp(last.name, end.name, sizeof end.name) == 0);
    (void)fclose(file);
    return resembles;
}

static void close_chunk(clv_archive *archive) {
    if (archive->chunk > 0 && !archive->bytes.incomplete) {
        chunk_head head = head_at(archive, archive->chunk);
        head.length = archive->bytes.length - archive->chunk - sizeof head;
        memcpy(archive->bytes.bytes + archive->chunk, &head, sizeof head);
        head.checksum = checksum_at(archive, archive->chunk, head.length);
        memcpy(archive->bytes.bytes + archive->chunk, &head, sizeof head);
    }
}

static void start_chunk(clv_archive *archive, const char *name, unsigned version) {
    if (archive->chunk == 0) {
        clv_text_append(&archive->bytes, SIGNATURE, SIGNATURE_SIZE);
    }
    close_chunk(archive);
    chunk_head head = {.version = version};
    memcpy(head.name, name, strnlen(name, CHUNK_NAME_SIZE - 1));
    archive->chunk = archive->bytes.length;
    clv_text_append(&archive->bytes, &head, sizeof head);
}

/* 0 where there is none. */
static size_t find_chunk(const clv_archive *archive, const char *name) {
    for (size_t start = SIGNATURE_SIZE; start < archive->bytes.length;) {
        chunk_head head = head_at(archive, start);
        if (strncmp(head.name, name, CHUNK_NAME_SIZE - 1) == 0) {
            return start;
        }
        start += sizeof head + head.length;
    }
    return 0;
}

bool clv_archive_has(const clv_archive *archive, const char *chunk) {
    return archive->loading && find_chunk(archive, chunk) > 0;
}

static unsigned enter_chunk(clv_archive *archive, const char *name, unsigned newest) {
    archive->chunk = find_chunk(archive, name);
    chunk_head head = archive->chunk > 0 ? head_at(archive, archive->chunk) : (chunk_head){0};
    if (head.version == 0) {
        archive->failed = !clv_refuse(&archive->error, "the file has no chunk '%s'", name);
    } else if (head.version > newest) {
        archive->failed = !clv_refuse(&archive->error,
                                      "a later Colluvia wrote the file: its chunk '%s' has version %u, and "
                                      "this one reads up to %u",
                                      name, head.version, newest);
    }
    archive->version = head.version;
    archive->at = archive->chunk + sizeof head;
    archive->stop = archive->at + head.length;
    return archive->failed ? 0 : head.version;
}

unsigned clv_archive_chunk(clv_archive *archive, const char *name, unsigned version) {
    if (archive->failed) {
        return 0;
    }
    if (archive->loading) {
        return enter_chunk(archive, name, version);
    }
    start_chunk(archive, name, version);
    return version;
}

bool clv_archive_seal(clv_archive *archive, clv_error *error) {
    start_chunk(archive, LAST_CHUNK, 1);
    close_chunk(archive);
    return clv_archive_check(archive, error);
}

bool clv_archive_write(clv_archive *archive, const char *path, clv_error *error) {
    return clv_archive_seal(archive, error) && clv_write_file(path, &archive->bytes, error);
}

bool clv_archive_require(clv_archive *archive, bool holds, const char *what) {
    if (!holds && !archive->failed) {
        archive->failed = !clv_refuse(&archive->error, "the file does not fit: it has %s", what);
    }
    return !archive->failed;
}

bool clv_archive_fail(clv_archive *archive, const clv_error *cause) {
    if (!archive->failed) {
        archive->failed = true;
        archive->error = *cause;
    }
    return false;
}

bool clv_archive_check(const clv_archive *archive, clv_error *error) {
    if (archive->failed) {
        *error = archive->error;
        return false;
    }
    return clv_text_check(&archive->bytes, error);
}

void clv_archive_free(clv_archive *archive) {
    clv_text_free(&archive->bytes);
    *archive = (clv_archive){0};
}
