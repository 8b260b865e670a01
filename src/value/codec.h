/* codec.h: values as bytes, exactly, for the trip between Ovid's own processes. Not a file format.
 */
#ifndef OVID_VALUE_CODEC_H
#define OVID_VALUE_CODEC_H

#include "base/buffer.h"
#include "value/value.h"

struct ovid_reader {
    const char *at, *end;
    bool damaged; /* stays set once a read has gone past the end or met nonsense */
};

void ovid_encode(struct ovid_buffer *out, struct ovid_value value);

/* Copies into `arena`. Trusts nothing, as a subject may have overwritten the sender's memory. */
struct ovid_value ovid_decode(struct ovid_reader *reader, struct ovid_arena *arena);

/* Zeros `into` if the bytes are not there. */
void ovid_read_raw(struct ovid_reader *reader, void *into, size_t size);

static inline struct ovid_reader ovid_reader_of(const struct ovid_buffer *buffer)
{
    return (struct ovid_reader){buffer->data,
                                buffer->size ? buffer->data + buffer->size : buffer->data, false};
}

#endif
