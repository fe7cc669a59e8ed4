/* Keeps the user's absolute paths out of what is written to an output folder. Each is spelt from that folder
 * instead, so the folder can move with its inputs.
 *
 * An input that shares only the root with the folder is distant: its relative path would spell out its
 * absolute one. It is reached through a link, inputs/HASH/NAME, with a hash of the folder that it lies in, so
 * that a link never comes to mean another input. */
#pragma once

#include <jansson.h>

#include "base/file.h"

#define CLV_INPUTS_FOLDER "inputs"

typedef struct clv_relocated_path {
    char *absolute; /* as messages and settings spell it */
    char *portable;
    char *target; /* of its link, or NULL */
} clv_relocated_path;

/* Start it as {0}. A lack of memory sets `incomplete`, which the functions that give results report. */
typedef struct clv_relocation {
    clv_path folder, origin;
    clv_relocated_path *paths;
    size_t count, capacity;
    clv_path table_folder; /* of a distant table of cases, or empty */
    bool incomplete;
} clv_relocation;

/* `origin` is where the folder lay when its paths were given, or NULL if it lies there still. */
void clv_relocation_begin(clv_relocation *relocation, const char *folder, const char *origin);

/* Makes an absolute path known, and gives its new spelling, which lasts as long as the relocation. A distant
 * one that is not `linked` keeps only its last name. */
const char *clv_relocate(clv_relocation *relocation, const char *absolute, bool linked);

/* For a table that names other files from its own folder. It comes before them, so that their links lie as
 * they do. */
void clv_relocate_table(clv_relocation *relocation, const char *absolute);

/* NULL for a path that is not known. */
const char *clv_relocated(const clv_relocation *relocation, const char *absolute);

/* Respells the known paths wherever they stand in a string from malloc. */
bool clv_relocate_string(const clv_relocation *relocation, char **string, clv_error *error);
bool clv_relocate_notes(const clv_relocation *relocation, clv_notes *notes, clv_error *error);

/* The same in every string of a value, and of a scenario or of results once their own paths are known. */
bool clv_relocate_json(const clv_relocation *relocation, json_t *value, clv_error *error);
bool clv_relocate_scenario(clv_relocation *relocation, json_t *scenario, clv_error *error);
bool clv_relocate_results(clv_relocation *relocation, json_t *results, clv_error *error);

/* Makes the links in a folder that holds none. */
bool clv_link_distant_inputs(const clv_relocation *relocation, const char *staging, clv_error *error);
void clv_relocation_free(clv_relocation *relocation);
