/* The signals that ask the work to save itself and stop. */
#pragma once

#include <stdbool.h>

void catch_signals(void);
bool asks_to_stop(int number);
bool was_interrupted(void);

/* From an arbitrary start. */
double seconds_now(void);
