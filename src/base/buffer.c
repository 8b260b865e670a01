#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void ovid_buffer_repeat(struct ovid_buffer *buffer, char byte, size_t count)
{
    memset(ovid_buffer_room(buffer, count), byte, count);
    buffer->size += count;
}

void ovid_buffer_vprintf(struct ovid_buffer *buffer, const char *format, va_list args)
{
    enum { USUAL_SIZE = 128 };
    va_list again;

    va_copy(again, args);
    int size = vsnprintf(ovid_buffer_room(buffer, USUAL_SIZE), USUAL_SIZE, format, args);
    if (size >= USUAL_SIZE)
        vsnprintf(ovid_buffer_room(buffer, (size_t)size), (size_t)size + 1, format, again);
    va_end(again);
    buffer->size += (size_t)OVID_MAX(size, 0);
}

void ovid_buffer_printf(struct ovid_buffer *buffer, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    ovid_buffer_vprintf(buffer, format, args);
    va_end(args);
}

char *ovid_buffer_text(struct ovid_buffer *buffer)
{
    *ovid_buffer_room(buffer, 0) = '\0';
    return buffer->data;
}

void ovid_buffer_free(struct ovid_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct ovid_buffer){0};
}
