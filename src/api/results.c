/* The exported functions of results. */
#include "study/results.h"

#include <math.h>
#include <string.h>

#include "api/call.h"
#include "base/memory.h"

const char *clv_results_text(const clv_results *results, clv_format format) {
    return results && (size_t)format < CLV_COUNT_OF(results->texts) ? clv_text_string(&results->texts[format])
                                                                    : "";
}

const char *clv_results_folder(const clv_results *results) {
    return results ? results->folder.string : "";
}

/* A key may itself hold dots, as the varied keys of a sweep do, so each length of it is tried. */
static json_t *find(json_t *value, const char *path) {
    for (const char *end = strchrnul(path, '.');; end = strchrnul(end + 1, '.')) {
        size_t length = (size_t)(end - path);
        bool is_index = length > 0 && strspn(path, "0123456789") == length && json_is_array(value);
        json_t *part =
            is_index ? json_array_get(value, strtoul(path, NULL, 10)) : json_object_getn(value, path, length);
        json_t *found = part && *end ? find(part, end + 1) : part;
        if (found || !*end) {
            return found;
        }
    }
}

static bool read_number(const clv_results *results, const char *path, double *number, clv_error *error) {
    json_t *root = json_loads(clv_results_text(results, CLV_FORMAT_JSON), 0, NULL);
    json_t *value = find(root, path);
    bool ok = json_is_number(value) || json_is_boolean(value) || json_is_null(value);
    if (ok) {
        *number = json_is_null(value) ? NAN : json_is_true(value) ? 1 : json_number_value(value);
    } else {
        clv_error_set(error, CLV_BAD_INPUT, "the results have %s at '%s'",
                      value ? "no single number" : "nothing", path);
    }
    json_decref(root);
    return ok;
}

clv_status clv_results_number(const clv_results *results, const char *path, double *number) {
    clv_call call;
    clv_call_begin_for_number(&call, number);
    return clv_call_end(&call, clv_call_has(&call, results && path && number) &&
                                   read_number(results, path, number, &call.error));
}

void clv_results_destroy(clv_results *results) {
    for (size_t i = 0; results && i < CLV_COUNT_OF(results->texts); i++) {
        clv_text_free(&results->texts[i]);
    }
    free(results);
}
