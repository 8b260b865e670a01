/* terminal.h: tells of a campaign while it runs: a bar on a terminal, and plain lines elsewhere. */
#ifndef OVID_REPORT_TERMINAL_H
#define OVID_REPORT_TERMINAL_H

#include <stdio.h>

#include "result/result.h"

struct ovid_terminal {
    struct ovid_listener listener;
    FILE *verdicts, *progress; /* may be the same */
    int name_width;
    bool live, coloured, bar_shown;
    double next_update;
};

void ovid_terminal_init(struct ovid_terminal *terminal, FILE *verdicts, FILE *progress,
                        int name_width);

/* Takes the bar away, so that something else can be written. */
void ovid_terminal_clear(struct ovid_terminal *terminal);

#endif
