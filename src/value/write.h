/* write.h: values as text. */
#ifndef OVID_VALUE_WRITE_H
#define OVID_VALUE_WRITE_H

#include "base/buffer.h"
#include "value/value.h"

enum ovid_style {
    OVID_STR,  /* Python's str() */
    OVID_REPR, /* Python's repr() */
    OVID_SPEC, /* as one would type it in a spec: text in double quotes; a large array by its shape
                */
    OVID_JSON, /* Python's json.dumps(), with bare NaN and Infinity */
    OVID_STRICT_JSON, /* non-finite floats as "NaN", "Infinity", "-Infinity"; bytes and arrays in
                         base64 */
};

/* Stops soon after `out` passes OVID_MAX_TEXT, which callers check. */
void ovid_write(struct ovid_buffer *out, struct ovid_value value, enum ovid_style style);

/* In the spec's style, with the middle left out if it is longer than about `width` bytes. */
void ovid_write_brief(struct ovid_buffer *out, struct ovid_value value, size_t width);

void ovid_write_base64(struct ovid_buffer *out, const void *data, size_t size);

#endif
