#include "base/decode.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

/* Appends what can be converted, and returns how many bytes that took. */
static size_t convert(const char *encoding, const char *bytes, size_t size, clv_text *converted) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return 0;
    }
    char *next = (char *)bytes;
    size_t left = size;
    for (size_t before = 0; left > 0 && left != before;) {
        char block[4096];
        char *end = block;
        size_t room = sizeof block;
        before = left;
        iconv(converter, &next, &left, &end, &room);
        clv_text_append(converted, block, (size_t)(end - block));
    }
    iconv_close(converter);
    return size - left;
}

static bool to_utf8(const clv_text *text, clv_text *converted) {
    const char *bytes = clv_text_string(text);
    if (clv_starts_with(bytes, "\xff\xfe") || clv_starts_with(bytes, "\xfe\xff")) {
        return convert("UTF-16", bytes, text->length, converted) == text->length;
    }
    if (convert("UTF-8", bytes, text->length, converted) == text->length) {
        return true;
    }
    clv_text_free(converted);
    return convert("WINDOWS-1252", bytes, text->length, converted) == text->length;
}

static const struct {
    const char *saved, *plain;
} spellings[] = {{"\r\n", "\n"},  {"\r", "\n"},    {"\ufeff", ""},  {"\u200b", ""}, {"\u00a0", " "},
                 {"\u202f", " "}, {"\u2009", " "}, {"\u2212", "-"}, {"\x1a", ""}};

static void make_plain(clv_text *text) {
    char *end = text->bytes;
    for (const char *next = text->bytes; *next;) {
        size_t i = *next >= ' ' && *next <= '~' ? CLV_COUNT_OF(spellings) : 0;
        while (i < CLV_COUNT_OF(spellings) && !clv_starts_with(next, spellings[i].saved)) {
            i++;
        }
        if (i < CLV_COUNT_OF(spellings)) {
            next += strlen(spellings[i].saved);
            end = mempcpy(end, spellings[i].plain, strlen(spellings[i].plain));
        } else {
            *end++ = *next++;
        }
    }
    *end = '\0';
    text->length = (size_t)(end - text->bytes);
}

bool clv_decode_text(clv_text *text, clv_error *error) {
    clv_text converted = {0};
    bool is_text = to_utf8(text, &converted) && strlen(clv_text_string(&converted)) == converted.length;
    clv_text_free(text);
    *text = converted;
    if (!is_text) {
        return clv_refuse(error, "this is not a text file; save it as plain text or CSV, in UTF-8");
    }
    if (text->length > 0) {
        make_plain(text);
    }
    return clv_text_check(text, error);
}

bool clv_read_text_file(const char *path, size_t limit, clv_text *text, clv_error *error) {
    if (clv_read_file(path, limit, text, error) && clv_decode_text(text, error)) {
        return true;
    }
    clv_text_free(text);
    return clv_fail_in(path, 0, error);
}

void clv_append_utf8(clv_text *text, const char *string) {
    while (*string) {
        string += convert("UTF-8", string, strlen(string), text);
        if (*string) {
            clv_text_printf(text, "\\x%02x", (unsigned char)*string++);
        }
    }
}
