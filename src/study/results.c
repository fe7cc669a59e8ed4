#include "study/results.h"

#include <stdio.h>

#include "base/memory.h"

clv_results *clv_results_create(const char *folder, clv_error *error) {
    clv_results *results = clv_allocate(1, sizeof *results, error);
    if (results && folder) {
        snprintf(results->folder.string, sizeof results->folder.string, "%s", folder);
    }
    return results;
}

bool clv_results_of_json(json_t *value, clv_results **results, clv_error *error) {
    *results = clv_results_create(NULL, error);
    if (!*results) {
        json_decref(value);
        return false;
    }
    clv_text *texts = (*results)->texts;
    return clv_json_write(value, &texts[CLV_FORMAT_JSON], error) &&
           clv_text_copy(&texts[CLV_FORMAT_JSON], &texts[CLV_FORMAT_TEXT], error);
}
