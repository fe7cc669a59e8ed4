/* Progress and warnings on standard error, and Ctrl-C. */
#pragma once

#include <stdbool.h>

#include "colluvia/colluvia.h"

typedef struct terminal {
    bool quiet;
    bool is_live; /* a bar can be redrawn in place */
    bool bar_showing;
    double started, last_shown;  /* seconds */
    void (*on_closed_pipe)(int); /* what SIGPIPE did before */
} terminal;

/* While it is attached, the work goes on though nobody reads its progress any more. */
void terminal_attach(terminal *screen, bool quiet, clv_options *options);

/* Takes the bar away before anything else is printed. */
void terminal_detach(terminal *screen);
