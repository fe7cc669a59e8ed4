/* The lexer of text meshes, grids and dumps, whose values are set apart by blanks and need not keep to rows.
 *
 * It reads the bytes where they lie, since a mesh may fill gigabytes and a PLY file may go on in binary.
 * Whether a comma marks decimals or thousands shows only in the file as a whole. So each comma is read as a
 * decimal point, the spellings are noted, and clv_check_commas judges them at the end. */
#include "shape/import/words.h"

#include <string.h>

#include "base/decode.h"
#include "base/memory.h"
#include "base/number.h"
#include "shape/import/formats.h"

static bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

/* Ctrl-Z, with which old writers end a text, counts as blank. */
static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' || letter == '\x1a';
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

clv_words clv_words_of(clv_bytes text) {
    const char *start = text.start + clv_utf8_mark_size(text.start, text.size);
    return (clv_words){.at = start, .end = text.start + text.size, .line = 1};
}

static void pass_line_end(clv_words *words) {
    bool is_pair = words->end - words->at >= 2 && words->at[0] == '\r' && words->at[1] == '\n';
    words->at += is_pair ? 2 : 1;
    words->line++;
}

static bool is_continuation(const clv_words *words, const char *at) {
    if (*at != '\\' || !words->joins_lines) {
        return false;
    }
    const char *next = at + 1;
    while (next < words->end && is_blank(*next)) {
        next++;
    }
    return next < words->end && is_line_end(*next);
}

void clv_skip_line(clv_words *words) {
    while (words->at < words->end && !is_line_end(*words->at)) {
        words->at++;
    }
}

static bool at_comment(const clv_words *words) {
    return *words->at == '#' && words->joins_lines;
}

static void skip_blanks(clv_words *words) {
    while (words->at < words->end) {
        if (is_blank(*words->at)) {
            words->at++;
        } else if (is_continuation(words, words->at)) {
            clv_skip_line(words);
            pass_line_end(words);
        } else if (at_comment(words)) {
            clv_skip_line(words);
        } else {
            return;
        }
    }
}

static bool ends_word(const clv_words *words, const char *at) {
    return *at > ' ' ? is_continuation(words, at) : is_blank(*at) || is_line_end(*at);
}

/* A # inside a word starts no comment, or Visual C's NaN, "1.#QNAN", would be read as 1. */
clv_bytes clv_word_on_line(clv_words *words) {
    skip_blanks(words);
    const char *start = words->at;
    const char *at = start;
    while (at < words->end && !ends_word(words, at)) {
        at++;
    }
    words->at = at;
    return (clv_bytes){start, (size_t)(at - start)};
}

clv_bytes clv_next_word(clv_words *words) {
    clv_bytes word = clv_word_on_line(words);
    while (word.size == 0 && words->at < words->end) {
        pass_line_end(words);
        word = clv_word_on_line(words);
    }
    return word;
}

bool clv_ends_abruptly(const clv_words *words) {
    return words->at < words->end && !is_line_end(words->end[-1]);
}

bool clv_word_is(clv_bytes word, const char *keyword) {
    for (size_t i = 0; i < word.size; i++) {
        int letter = (unsigned char)word.start[i];
        int lower = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
        if (keyword[i] == '\0' || lower != keyword[i]) {
            return false;
        }
    }
    return keyword[word.size] == '\0';
}

bool clv_refuse_word(const clv_words *words, clv_bytes word, const char *expected, clv_error *error) {
    if (words->at == words->end) {
        return clv_refuse(error, CLV_CUT_SHORT ": it ends on line %zu, where %s is due" CLV_COPY_AGAIN,
                          words->line, expected);
    }
    if (word.size == 0) {
        return clv_refuse(error, "line %zu ends where %s is due", words->line, expected);
    }
    char shown[33] = {0};
    for (size_t i = 0; i < word.size && i + 1 < sizeof shown; i++) {
        shown[i] = word.start[i];
        if (shown[i] < ' ' || shown[i] > '~') {
            shown[i] = '?';
        }
    }
    return clv_refuse(error, "line %zu has '%s' where %s is due", words->line, shown, expected);
}

/* "1,250" may, while "0,250", "1,25" and "1250,000" may not. */
static bool may_part_thousands(const char *number, const char *comma) {
    const char *digits = number + strspn(number, "+-");
    bool leads_well = digits[0] != '0' && comma > digits && comma - digits <= 3;
    return leads_well && strlen(comma + 1) == 3 && strspn(comma + 1, "0123456789") == 3;
}

static void respell(clv_words *words, char *number) {
    bool whole = true;
    for (char *letter = number; *letter; letter++) {
        if (*letter == '.') {
            words->seen_point = true;
            whole = false;
        } else if (*letter == ',' && is_digit(letter[1])) {
            words->seen_comma = true;
            words->seen_sure_decimal_comma |= !may_part_thousands(number, letter);
            whole = false;
            *letter = '.';
        } else if (*letter == 'D' || *letter == 'd') {
            *letter = 'e';
        }
    }
    words->seen_whole |= whole;
}

/* Returns how many it took. */
static int take_digits(const char **at, const char *end, uint64_t *value) {
    enum { MOST = 32 };
    int count = 0;
    for (; *at < end && is_digit(**at) && count < MOST; count++) {
        *value = 10 * *value + (uint64_t)(*(*at)++ - '0');
    }
    return count;
}

static int take_sign(const char **at, const char *end) {
    bool has_sign = *at < end && (**at == '-' || **at == '+');
    return has_sign && *(*at)++ == '-' ? -1 : 1;
}

/* Up to 15 digits and the powers of ten up to 22 are exact in a double, so one operation gives the correctly
 * rounded number (Clinger 1990). That covers what most programs write, several times as fast as strtod. */
static bool read_short_decimal(clv_bytes word, double *number, bool *has_point) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *at = word.start;
    const char *end = word.start + word.size;
    uint64_t digits = 0;
    int sign = take_sign(&at, end);
    int whole_count = take_digits(&at, end, &digits);
    *has_point = at < end;
    if (whole_count == 0 || (*has_point && *at++ != '.')) {
        return false;
    }
    int decimal_count = take_digits(&at, end, &digits);
    int power = -decimal_count;
    if (at < end && (*at == 'e' || *at == 'E')) {
        at++;
        uint64_t exponent = 0;
        int exponent_sign = take_sign(&at, end);
        int exponent_count = take_digits(&at, end, &exponent);
        if (exponent_count == 0 || exponent_count > 3) {
            return false;
        }
        power += exponent_sign * (int)exponent;
    }
    if (at != end || whole_count + decimal_count > 15 || abs(power) >= (int)CLV_COUNT_OF(powers)) {
        return false;
    }
    *number = sign * (power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power]);
    return true;
}

bool clv_word_to_coordinate(clv_words *words, clv_bytes word, double *coordinate, clv_error *error) {
    bool has_point = false;
    if (read_short_decimal(word, coordinate, &has_point)) {
        words->seen_point |= has_point;
        words->seen_whole |= !has_point;
        return true;
    }
    char number[128];
    if (word.size < sizeof number) {
        memcpy(number, word.start, word.size);
        number[word.size] = '\0';
        respell(words, number);
        const char *rest = NULL;
        if (clv_read_decimal(number, coordinate, &rest) && rest == number + word.size) {
            return true;
        }
    }
    return clv_refuse_word(words, word, "a finite number", error);
}

bool clv_read_position(clv_words *words, clv_vec3 *position, clv_error *error) {
    return clv_word_to_coordinate(words, clv_word_on_line(words), &position->x, error) &&
           clv_word_to_coordinate(words, clv_word_on_line(words), &position->y, error) &&
           clv_word_to_coordinate(words, clv_word_on_line(words), &position->z, error);
}

bool clv_word_to_integer(const clv_words *words, clv_bytes word, int64_t *integer, clv_error *error) {
    enum { MAX_DIGITS = 18 };
    bool negative = word.size > 0 && word.start[0] == '-';
    size_t first = negative || (word.size > 0 && word.start[0] == '+');
    size_t next = first;
    int64_t magnitude = 0;
    while (next < word.size && next - first < MAX_DIGITS && is_digit(word.start[next])) {
        magnitude = 10 * magnitude + (word.start[next++] - '0');
    }
    *integer = negative ? -magnitude : magnitude;
    return (next > first && next == word.size) || clv_refuse_word(words, word, "a whole number", error);
}

bool clv_check_commas(const clv_words *words, clv_notes *repairs, clv_error *error) {
    if (!words->seen_comma) {
        return true;
    }
    if (words->seen_point || (words->seen_whole && !words->seen_sure_decimal_comma)) {
        return clv_refuse(error,
                          "the commas in its coordinates may mark decimals or thousands; export it with "
                          "decimal points and no commas");
    }
    clv_notes_add(repairs, "read commas as decimal points");
    return true;
}
