#include "report/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "report/text.h"

enum { BAR_WIDTH = 24 };
#define BAR_SECONDS 0.1
#define LINE_SECONDS 5.0

static bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");

    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

void ovid_terminal_clear(struct ovid_terminal *terminal)
{
    if (terminal->bar_shown)
        fputs("\r\033[K", terminal->progress);
    terminal->bar_shown = false;
}

static void emit(struct ovid_terminal *terminal, FILE *stream, struct ovid_buffer *text)
{
    ovid_terminal_clear(terminal);
    fputs(ovid_buffer_text(text), stream);
    fflush(stream);
    ovid_buffer_free(text);
    terminal->next_update = ovid_now() + (terminal->live ? BAR_SECONDS : LINE_SECONDS);
}

static void write_counts(struct ovid_buffer *out, const struct ovid_finding *finding)
{
    ovid_write_count(out, finding->tally.checked, "group");
    if (finding->tally.discarded) {
        ovid_buffer_puts(out, ", ");
        ovid_write_number(out, finding->tally.discarded);
        ovid_buffer_puts(out, finding->tally.discards[OVID_UNCHANGED] == finding->tally.discarded
                                  ? " skipped as unchanged"
                                  : " discarded");
    }
    ovid_buffer_printf(out, ", %.2f s", finding->seconds);
}

static void show_progress(struct ovid_terminal *terminal, const struct ovid_finding *finding)
{
    struct ovid_buffer line = {0};
    struct winsize window;
    size_t filled = (size_t)(finding->progress * BAR_WIDTH);

    ovid_buffer_printf(&line, "%s: ", finding->name);
    if (finding->counterexample) {
        ovid_buffer_puts(&line, "shrinking, ");
        ovid_write_count(&line, finding->counterexample->shrink_attempts, "attempt");
    } else {
        if (terminal->live)
            ovid_buffer_printf(&line, "[%-*.*s] ", BAR_WIDTH, (int)filled,
                               "########################");
        ovid_buffer_printf(&line, "%.0f%%, ", floor(100 * finding->progress));
        write_counts(&line, finding);
    }
    /* A line that wraps could not be taken back. */
    if (!terminal->live)
        ovid_buffer_putc(&line, '\n');
    else if (ioctl(fileno(terminal->progress), TIOCGWINSZ, &window) == 0 && window.ws_col &&
             line.size >= window.ws_col)
        line.size = ovid_utf8_boundary(line.data, window.ws_col - 1U);
    emit(terminal, terminal->progress, &line);
    terminal->bar_shown = terminal->live;
}

static void show_found(struct ovid_terminal *terminal, const struct ovid_finding *finding)
{
    struct ovid_buffer text = {0};

    ovid_buffer_printf(&text, "%s: %s, shrinking it: ", finding->name,
                       finding->is_spec_error ? "met an error" : "found a failure");
    ovid_write_cause(&text, finding->counterexample);
    ovid_buffer_putc(&text, '\n');
    ovid_write_group(&text, finding->counterexample);
    emit(terminal, terminal->progress, &text);
}

static void show_verdict(struct ovid_terminal *terminal, const struct ovid_finding *finding)
{
    static const char *const words[] = {"pass", "FAIL", "inconclusive"}, *const colours[] = {
                                                                             "32", "1;31", "33"};
    struct ovid_buffer text = {0};

    if (terminal->coloured)
        ovid_buffer_printf(&text, "\033[%sm%s\033[0m", colours[finding->verdict],
                           words[finding->verdict]);
    else
        ovid_buffer_puts(&text, words[finding->verdict]);
    ovid_buffer_printf(&text, "  %-*s  ", terminal->name_width, finding->name);
    write_counts(&text, finding);
    ovid_buffer_putc(&text, '\n');
    ovid_write_details(&text, finding);
    if (finding->counterexample)
        ovid_buffer_putc(&text, '\n');
    emit(terminal, terminal->verdicts, &text);
}

static void hear(struct ovid_listener *listener, enum ovid_event event,
                 const struct ovid_finding *finding)
{
    struct ovid_terminal *terminal = (struct ovid_terminal *)listener;

    if (event == OVID_DECIDED)
        show_verdict(terminal, finding);
    else if (event == OVID_FOUND)
        show_found(terminal, finding);
    else if (ovid_now() >= terminal->next_update &&
             (finding->counterexample || finding->progress < 1))
        show_progress(terminal, finding);
}

void ovid_terminal_init(struct ovid_terminal *terminal, FILE *verdicts, FILE *progress,
                        int name_width)
{
    const char *no_colour = getenv("NO_COLOR");

    *terminal = (struct ovid_terminal){{hear},
                                       verdicts,
                                       progress,
                                       name_width,
                                       is_terminal(progress),
                                       is_terminal(verdicts) && !(no_colour && no_colour[0]),
                                       false,
                                       ovid_now()};
    terminal->next_update += terminal->live ? BAR_SECONDS : 2;
}
