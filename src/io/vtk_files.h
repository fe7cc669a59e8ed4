/* A run for ParaView, in the folder vtk of its own folder. */
#pragma once

#include "state/record.h"

bool clv_save_vtk(const clv_record *record, const char *run_folder, clv_error *error);

/* Removes only files of ours, and then the folder if that emptied it. */
