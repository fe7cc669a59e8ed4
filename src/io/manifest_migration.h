/* A manifest for a folder that has none: one that version 1.0.0 wrote, or a copy without its hidden files. */
#pragma once

#include "io/manifest.h"

/* Adds the files that results.json, grains.json, observed.json or verify.json accounts for, where they begin
 * as Colluvia's do. All are marked as presumed. */
bool clv_presume_manifest(const char *folder, clv_manifest *manifest, clv_error *error);

/* The same for the folder of one run. */
bool clv_presume_run_manifest(const char *folder, clv_manifest *manifest, clv_error *error);
