/* error.h: why Ovid could not do its job, and where in the user's file. */
#ifndef OVID_BASE_ERROR_H
#define OVID_BASE_ERROR_H

#include "base/buffer.h"

struct ovid_source {
    const char *path;   /* as the user would type it */
    const char *folder; /* absolute, for paths in this file; empty if it ships with Ovid */
    const char *text;   /* ends in a NUL */
    uint32_t size;
};

struct ovid_place {
    const struct ovid_source *source; /* NULL for no place */
    uint32_t start, end;
};

static inline bool ovid_is_standard(struct ovid_place place)
{
    return place.source && !place.source->folder[0];
}

/* Owns copies of all that it says, so it outlives the source and needs no freeing. */
struct ovid_error {
    char message[4096];
    char hint[512];
    char file[1024];
    unsigned line, column; /* from 1; 0 for no place */
    char excerpt[512];
    unsigned mark_start, mark_width; /* characters of the excerpt to underline */
};

/* These three return false, so that a caller can return their result. */
bool ovid_fail(struct ovid_error *err, const char *format, ...) OVID_PRINTF(2, 3);
bool ovid_fail_at(struct ovid_error *err, struct ovid_place place, const char *format, ...)
    OVID_PRINTF(3, 4);
bool ovid_hint(struct ovid_error *err, const char *format, ...) OVID_PRINTF(2, 3);

void ovid_error_locate(struct ovid_error *err, struct ovid_place place);

/* "file:line:column: " `label` and the message, then the underlined line and the hint. */
void ovid_error_write(const struct ovid_error *err, const char *label, struct ovid_buffer *out);

unsigned ovid_place_line(struct ovid_place place);

#endif
