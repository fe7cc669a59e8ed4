/* The results of a command, as they lie behind the public handle. */
#pragma once

#include "base/file.h"
#include "colluvia/colluvia.h"
#include "io/json.h"

struct clv_results {
    clv_text texts[CLV_FORMAT_CSV + 1];
    clv_path folder;
};

/* `folder` is where the work writes, or NULL. */
clv_results *clv_results_create(const char *folder, clv_error *error);

/* Takes the value, which is both their text and their JSON. */
bool clv_results_of_json(json_t *value, clv_results **results, clv_error *error);
