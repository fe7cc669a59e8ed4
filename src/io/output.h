/* The folder that a command writes to. Every file reaches it one way: it is written whole in a staging
 * folder, and then installed. Installing removes or replaces only what the folder's manifest lists, follows
 * no link, and spares the command's inputs. */
#pragma once

#include <sys/types.h>

#include "io/manifest.h"

#define CLV_RUNS_FOLDER "runs"

typedef struct clv_file_identity {
    dev_t device;
    ino_t inode;
} clv_file_identity;

/* Start it as {.lock = -1}, and close it whatever the outcome. */
typedef struct clv_output {
    clv_path folder;
    int lock;  /* a descriptor, held against other commands; -1 without one */
    bool made; /* by this command, so it is removed again if it stays empty */
    clv_manifest manifest;
    clv_file_identity *inputs;
    size_t input_count, input_capacity;
    clv_path staging; /* empty without one */
} clv_output;

/* Makes and locks the folder. Without a `folder`, takes the first of colluvia-results, colluvia-results-2,
 * ... that is not there. */
bool clv_output_open(const char *folder, clv_output *output, clv_error *error);

/* The folder of one run of a sweep, whose command holds the lock on `study_folder`. */
bool clv_output_open_run(const char *study_folder, const char *run, clv_output *output, clv_error *error);
void clv_output_close(clv_output *output);

/* Marks a file as an input of the command, under whatever name it is met. One that is not there is passed
 * over.
 */
bool clv_output_spare(clv_output *output, const char *path, clv_error *error);
bool clv_output_spares(const clv_output *output, const char *path);

/* Refuses, before any work, what installing would refuse after it. `names` end in NULL, and a folder's ends
 * in a slash. */
bool clv_output_check_room(const clv_output *output, const char *const *names, clv_error *error);

/* Refuses a folder that holds Colluvia's files under any of those names, or of any of `parts`, as bits. */
bool clv_output_check_unused(const clv_output *output, const char *const *names, unsigned parts,
                             clv_error *error);

/* Refuses a file in the folder `name` that Colluvia wrote and may not replace. */
bool clv_output_check_below(const clv_output *output, const char *name, clv_error *error);

/* The same for the folder of one run of a sweep. */
bool clv_output_check_run(const clv_output *output, const char *run, clv_error *error);

/* Refuses a file among `names` that belongs to any of `parts`, as bits. */
bool clv_output_check_unclaimed(const clv_output *output, const char *const *names, unsigned parts,
                                clv_error *error);

/* Refuses what stands at `name`, unless it is Colluvia's and no input. */
bool clv_output_check_file(const clv_output *output, const char *name, clv_error *error);

/* Makes `output->staging`, empty. */
bool clv_output_stage(clv_output *output, clv_error *error);

typedef struct clv_delivery {
    clv_part part;
    unsigned also_replaces; /* further parts, as bits */
    const char *index; /* removed first and put in place last, so that the rest is whole where it stands */
    const char *dispensable; /* left out, with a warning, where the user's file has its name */
    /* Whether an earlier file stays where no new one has its name. NULL keeps none. */
    bool (*keeps)(const void *context, const char *name);
    const void *context;
} clv_delivery;

/* Puts what is staged in the place of the earlier files of its part. A refusal changes nothing, and once the
 * first file goes nothing needs room on the disk. Presumed files are moved aside and not removed, of which
 * `warnings` tells. */
bool clv_output_install(clv_output *output, const clv_delivery *delivery, clv_notes *warnings,
                        clv_error *error);

/* Removes what the workers of a sweep wrote, but for the runs whose folders the delivery keeps. */
bool clv_output_remove_runs(const clv_output *output, const clv_delivery *delivery, clv_error *error);
