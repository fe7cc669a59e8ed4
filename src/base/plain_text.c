#include "base/plain_text.h"

#include <string.h>

#include "base/decode.h"

/* The bytes in the character at `string`, or 0 where there is no printable one. */
static size_t character_length(const char *string) {
    size_t size = 0;
    int32_t code = clv_first_character(string, &size);
    bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    return is_control || code == 0xFFFE || code == 0xFFFF ? 0 : size;
}

static void append_escaped(clv_text *text, const char *string, const char *special,
                           const char *const *escapes) {
    while (string && *string) {
        size_t length = character_length(string);
        const char *found = strchr(special, *string);
        if (length == 0 || found) {
            clv_text_printf(text, "%s", found ? escapes[found - special] : "\uFFFD");
            string++;
        } else {
            clv_text_append(text, string, length);
            string += length;
        }
    }
}

void clv_append_xml(clv_text *text, const char *string) {
    append_escaped(text, string, "&<>\"'", (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"});
}

void clv_append_csv(clv_text *text, const char *string) {
    bool formula = string && strspn(string + strspn(string, " "), "=+-@") > 0;
    clv_text_printf(text, "\"%s", formula ? "'" : "");
    append_escaped(text, string, "\"", (const char *[]){"\"\""});
    clv_text_printf(text, "\"");
}

size_t clv_count_characters(const char *string) {
    size_t count = 0;
    for (; string && *string; count++) {
        size_t length = character_length(string);
        string += length ? length : 1;
    }
    return count;
}
