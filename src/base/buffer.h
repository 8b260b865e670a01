/* buffer.h: growing bytes on the heap. A zeroed buffer is empty and ready. */
#ifndef OVID_BASE_BUFFER_H
#define OVID_BASE_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "base/memory.h"

struct ovid_buffer {
    char *data;
    size_t size, capacity;
};

/* Room for `size` more bytes and a NUL; the caller adds what it wrote to `buffer->size`. */
static inline char *ovid_buffer_room(struct ovid_buffer *buffer, size_t size)
{
    OVID_RESERVE(buffer->data, buffer->capacity, buffer->size + size + 1);
    return buffer->data + buffer->size;
}

static inline void ovid_buffer_add(struct ovid_buffer *buffer, const void *data, size_t size)
{
    if (size) {
        memcpy(ovid_buffer_room(buffer, size), data, size);
        buffer->size += size;
    }
}

static inline void ovid_buffer_putc(struct ovid_buffer *buffer, char byte)
{
    ovid_buffer_add(buffer, &byte, 1);
}

static inline void ovid_buffer_puts(struct ovid_buffer *buffer, const char *text)
{
    ovid_buffer_add(buffer, text, strlen(text));
}

void ovid_buffer_repeat(struct ovid_buffer *buffer, char byte, size_t count);
void ovid_buffer_printf(struct ovid_buffer *buffer, const char *format, ...) OVID_PRINTF(2, 3);
void ovid_buffer_vprintf(struct ovid_buffer *buffer, const char *format, va_list args)
    OVID_PRINTF(2, 0);

/* The contents with a NUL after them, valid until the buffer changes. */
char *ovid_buffer_text(struct ovid_buffer *buffer);
void ovid_buffer_free(struct ovid_buffer *buffer);

#endif
