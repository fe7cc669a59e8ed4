#include "terminal.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "signals.h"

enum { BAR_WIDTH = 20, BAR_AND_FIGURES = BAR_WIDTH + 17 };
static const double BAR_SECONDS = 0.09;
static const double LINE_SECONDS = 2;

static void draw_bar(terminal *screen, const char *activity, double fraction, int seconds) {
    static const char filled[] = "####################";
    struct winsize size = {0};
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    int room = width > BAR_AND_FIGURES ? width - BAR_AND_FIGURES : 0;
    fprintf(stderr, "\r[%-*.*s] %3.0f%% %3d:%02d %.*s\033[K", BAR_WIDTH, (int)(fraction * BAR_WIDTH), filled,
            100 * fraction, seconds / 60, seconds % 60, room, activity);
    screen->bar_showing = true;
}

static int show_progress(void *context, const char *activity, double fraction) {
    terminal *screen = context;
    double now = seconds_now();
    /* Lines come ever more seldom, so that the log of a long run stays short. */
    double pause = screen->is_live ? BAR_SECONDS : LINE_SECONDS + (now - screen->started) / 20;
    if (!screen->quiet && activity[0] && now - screen->last_shown >= pause) {
        screen->last_shown = now;
        fraction = fraction > 0 ? fraction : 0;
        if (screen->is_live) {
            draw_bar(screen, activity, fraction, (int)(now - screen->started));
        } else {
            fprintf(stderr, "%3.0f%% %s\n", 100 * fraction, activity);
        }
    }
    return !was_interrupted();
}

static void clear_bar(terminal *screen) {
    if (screen->bar_showing) {
        fputs("\r\033[K", stderr);
        screen->bar_showing = false;
    }
}

static void show_warning(void *context, const char *warning) {
    clear_bar(context);
    fprintf(stderr, "warning: %s\n", warning);
}

void terminal_attach(terminal *screen, bool quiet, clv_options *options) {
    const char *kind = getenv("TERM");
    *screen =
        (terminal){.quiet = quiet, .is_live = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0)};
    screen->started = screen->last_shown = seconds_now();
    clv_options_listen(options, show_progress, show_warning, screen);
    catch_signals();
    screen->on_closed_pipe = signal(SIGPIPE, SIG_IGN);
}

/* With the work saved, a closed pipe may end the command as it ends any other. A stop keeps its own status.
 */
void terminal_detach(terminal *screen) {
    clear_bar(screen);
    if (!was_interrupted()) {
        (void)signal(SIGPIPE, screen->on_closed_pipe);
    }
}
