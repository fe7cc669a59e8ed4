/* Keeps two commands from writing to one folder, also from different machines. */
#pragma once

#include "base/error.h"

#define CLV_LOCK_FILE ".colluvia-lock"

/* `lock` becomes a descriptor, or -1 on failure. The system frees it if the process dies. */
bool clv_lock_folder(const char *folder, int *lock, clv_error *error);
void clv_unlock_folder(const char *folder, int lock);
