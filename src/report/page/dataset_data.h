/* A run's further tables and grids, read back from its folder. */
#pragma once

#include "state/dataset.h"

/* Fills a description from the list with the data in its file. After a failure it has none. */
bool clv_read_dataset_data(const char *folder, clv_dataset *dataset, clv_error *error);
