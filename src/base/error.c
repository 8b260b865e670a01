#include "base/error.h"

#include <stdio.h>

#include "base/utf8.h"

/* Bytes of a long line to show before the place. */
enum { EXCERPT_LEAD = 100 };

static void set_message(struct ovid_error *err, const char *format, va_list args) OVID_PRINTF(2, 0);
static void set_message(struct ovid_error *err, const char *format, va_list args)
{
    /* The arguments may point into the error that is being replaced. */
    struct ovid_error fresh = {0};

    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    *err = fresh;
}

bool ovid_fail(struct ovid_error *err, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    set_message(err, format, args);
    va_end(args);
    return false;
}

bool ovid_fail_at(struct ovid_error *err, struct ovid_place place, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    set_message(err, format, args);
    va_end(args);
    ovid_error_locate(err, place);
    return false;
}

bool ovid_hint(struct ovid_error *err, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(err->hint, sizeof err->hint, format, args);
    va_end(args);
    return false;
}

unsigned ovid_place_line(struct ovid_place place)
{
    unsigned line = 1;

    for (const char *at = place.source->text, *end = at + place.start;
         (at = memchr(at, '\n', (size_t)(end - at))); at++)
        line++;
    return line;
}

void ovid_error_locate(struct ovid_error *err, struct ovid_place place)
{
    if (!place.source)
        return;
    const char *text = place.source->text, *at = text + place.start, *from = at;

    while (from > text && from[-1] != '\n')
        from--;
    snprintf(err->file, sizeof err->file, "%s", place.source->path);
    err->line = ovid_place_line(place);
    err->column = 1 + (unsigned)ovid_utf8_length(from, (size_t)(at - from));

    if (at - from > EXCERPT_LEAD)
        from += ovid_utf8_boundary(from, (size_t)(at - from) - EXCERPT_LEAD);
    size_t size = ovid_utf8_boundary(from, OVID_MIN(strcspn(from, "\n"), sizeof err->excerpt - 1));
    for (size_t i = 0; i < size; i++)
        err->excerpt[i] = (char)((unsigned char)from[i] < ' ' ? ' ' : from[i]);
    err->excerpt[size] = '\0';

    const char *end = OVID_MIN(text + place.end, from + size);
    err->mark_start = (unsigned)ovid_utf8_length(from, (size_t)(at - from));
    err->mark_width = end > at ? (unsigned)ovid_utf8_length(at, (size_t)(end - at)) : 1;
}

void ovid_error_write(const struct ovid_error *err, const char *label, struct ovid_buffer *out)
{
    if (err->line)
        ovid_buffer_printf(out, "%s:%u:%u: ", err->file, err->line, err->column);
    ovid_buffer_printf(out, "%s%s\n", label, err->message);
    if (err->line) {
        ovid_buffer_printf(out, "    %s\n    %*s", err->excerpt, (int)err->mark_start, "");
        ovid_buffer_repeat(out, '^', err->mark_width);
        ovid_buffer_putc(out, '\n');
    }
    if (err->hint[0])
        ovid_buffer_printf(out, "  hint: %s\n", err->hint);
}
