/* Prints colluvia(1), with the subcommands and flags that the command itself reads. */
#include <stdio.h>

#include "command.h"

static const char opening[] =
    ".SH NAME\n"
    "colluvia \\- granular experiments on scanned grains, in three engines\n"
    ".SH SYNOPSIS\n"
    ".B colluvia\n"
    ".I COMMAND\n"
    ".RI [ ARGUMENTS ]\n"
    ".SH DESCRIPTION\n"
    "Colluvia runs an experiment on grains in hard contact, in soft contact and on a heightfield,\n"
    "and compares the heaps and what each cost.\n"
    "A scenario is a YAML file, whose keys\n"
    ".B colluvia keys\n"
    "lists.\n"
    ".PP\n"
    "Results go to standard output, and progress and warnings to standard error.\n"
    "Every command takes\n"
    ".B \\-\\-help\n"
    "and\n"
    ".BR \\-\\-version .\n"
    ".PP\n"
    "Where a flag or a key is given two values, the last wins, with a warning.\n"
    "A second input, key to fit or target is refused.\n"
    ".SH COMMANDS\n";

static const char closing[] = ".SH ENVIRONMENT\n"
                              ".TP\n"
                              ".B XDG_CACHE_HOME\n"
                              "Fitted shapes are kept in\n"
                              ".I colluvia/shapes\n"
                              "under this folder, by default\n"
                              ".IR \\(ti/.cache .\n"
                              ".TP\n"
                              ".B COLLUVIA_CACHE=off\n"
                              "Turns that cache off.\n"
                              ".TP\n"
                              ".B COLLUVIA_PORTABLE=1\n"
                              "Chooses the portable kernels in place of those for AVX2.\n"
                              ".SH EXAMPLES\n"
                              "Check a folder of scans, then collapse a column of them, with 95% intervals:\n"
                              ".PP\n"
                              ".EX\n"
                              "colluvia grains scans/ \\-\\-unit mm\n"
                              "colluvia compare \\-\\-grains scans/ \\-\\-seeds 5\n"
                              ".EE\n"
                              ".SH SEE ALSO\n"
                              "The manual starts at\n"
                              ".I share/colluvia/README.md\n"
                              "under the prefix where Colluvia is installed, such as\n"
                              ".IR /usr .\n"
                              "The examples are beside it.\n";

/* Text that roff would take for its own is escaped, and what stands between backticks is bold. */
static void print_text(const char *text) {
    bool bold = false;
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '`') {
            bold = !bold;
            fputs(bold ? "\\fB" : "\\fP", stdout);
        } else if (*text == '-' || *text == '\\') {
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        } else {
            putchar(*text);
        }
    }
}

static void print_flag(const flag *which) {
    fputs(".TP\n\\fB\\-\\-", stdout);
    print_text(which->name);
    if (which->argument) {
        fputs(" \\fI", stdout);
        print_text(which->argument);
    }
    puts("\\fR");
    print_text(which->help);
    putchar('\n');
}

static void print_command(const command *which) {
    printf(".SS colluvia %s%s%s\n", which->name, which->operands[0] ? " " : "", which->operands);
    print_text(which->summary);
    putchar('\n');
    for (const flag *next = which->flags; next->name; next++) {
        print_flag(next);
    }
}

static void print_status(clv_status status, const char *meaning) {
    printf(".TP\n.B %d\n%s\n", (int)status, meaning);
}

int main(void) {
    printf(".TH COLLUVIA 1 \"\" \"Colluvia %s\" \"User Commands\"\n%s", clv_version(), opening);
    for (const command *const *next = commands; *next; next++) {
        print_command(*next);
    }
    puts(".SH EXIT STATUS");
    print_status(CLV_OK, "Done.");
    print_status(CLV_FAILED, "The work failed: a run was unstable, a check missed, or the disk is full.");
    print_status(CLV_BAD_INPUT, "A file, a key or an argument is wrong.");
    print_status(CLV_INTERRUPTED, "Interrupted.");
    fputs(closing, stdout);
    return fflush(stdout) != 0 || ferror(stdout);
}
