#include "base/base64.h"

#include <stdint.h>

static void put_group(char *at, uint32_t first, uint32_t second, uint32_t third) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint32_t group = first << 16 | second << 8 | third;
    for (int k = 0; k < 4; k++) {
        at[k] = digits[group >> (18 - 6 * k) & 63];
    }
}

void clv_append_base64(clv_text *text, const void *data, size_t size) {
    const unsigned char *bytes = data;
    char *at = size > 0 ? clv_text_room(text, (size + 2) / 3 * 4) : NULL;
    if (!at) {
        return;
    }
    for (; size >= 3; size -= 3, bytes += 3, at += 4) {
        put_group(at, bytes[0], bytes[1], bytes[2]);
    }
    if (size > 0) {
        put_group(at, bytes[0], size > 1 ? bytes[1] : 0, 0);
        memset(at + size + 1, '=', 3 - size);
        at += 4;
    }
    clv_text_end_at(text, at);
}
