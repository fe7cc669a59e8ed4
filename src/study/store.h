/* The folder `checkpoints` of an output folder: the runs under way, and those that are done. */
#pragma once

#include "base/file.h"
#include "run/case.h"

#define CLV_STORE_FOLDER "checkpoints"

typedef struct clv_store {
    clv_path folder;
} clv_store;

bool clv_store_locate(const char *output_folder, clv_store *store, clv_error *error);

/* Refuses anything under this name that is not an archive, and so is not Colluvia's to read or replace. */
bool clv_store_check_file(const clv_store *store, const char *name, clv_error *error);

/* Passes over what that would refuse. */
void clv_store_remove_file(const clv_store *store, const char *name);

/* Removes the files of all runs, and then the folder if that emptied it. Only for the holder of the output
 * folder's lock. */
void clv_store_clear(const clv_store *store);

/* Whether it holds any work of a run. */
bool clv_store_has_runs(const clv_store *store);

/* The names of the runs that are done, in byte order. */
bool clv_store_list_done(const clv_store *store, clv_notes *names, clv_error *error);

void clv_store_forget_preparations(const clv_store *store);

/* The place of one run in the store: its checkpoints, or its result. */
typedef struct clv_store_slot {
    const clv_store *store;
    const char *name;
    bool shares_preparation; /* other runs may have the same */
    bool at_fault;           /* set where a failure was the store's, and not the run's */
} clv_store_slot;

/* As clv_run_case, from the newest sound checkpoint, and with further ones as the scenario asks. */
bool clv_slot_run(clv_store_slot *slot, const clv_case *spec, const clv_progress *progress,
                  clv_run_result *result, clv_settled *settled, clv_error *error);

/* Stores a finished run in place of its checkpoints. `settled` may be NULL. */
bool clv_slot_put(const clv_store_slot *slot, clv_run_result *result, clv_settled *settled, clv_error *error);

/* Fills a blank result where the run is done. A damaged file gives a warning, and counts as none. */
bool clv_slot_get(const clv_store_slot *slot, clv_run_result *result, clv_settled *settled, bool *done,
                  clv_notes *warnings, clv_error *error);
