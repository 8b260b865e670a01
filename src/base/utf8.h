/* utf8.h: characters in UTF-8 text, on libunistring.
 *
 * Subjects print any bytes, and two outputs that differ must stay different. So a byte that is not
 * UTF-8 counts as one character, U+DC00 plus the byte, as with Python's "surrogateescape". */
#ifndef OVID_BASE_UTF8_H
#define OVID_BASE_UTF8_H

#include "base/buffer.h"

/* Reads the character at `*at`, which must be before `end`, and moves past it. */
uint32_t ovid_utf8_next(const char **at, const char *end);

/* False for a number that is no character. */
bool ovid_utf8_put(struct ovid_buffer *out, uint32_t character);

size_t ovid_utf8_length(const char *text, size_t size);

/* The start of the character that holds byte `offset`. */
size_t ovid_utf8_boundary(const char *text, size_t offset);

/* The start of the character that ends at `offset`, which is above 0. */
size_t ovid_utf8_previous(const char *text, size_t offset);

/* The first byte that is not UTF-8, or NULL. */
const char *ovid_utf8_invalid(const char *text, size_t size);

void ovid_utf8_change_case(const char *text, size_t size, bool upper, struct ovid_buffer *out);

/* These follow Python's str methods. */
bool ovid_is_space(uint32_t character);
bool ovid_is_printable(uint32_t character);
bool ovid_is_letter(uint32_t character);
bool ovid_is_digit(uint32_t character);

static inline bool ovid_is_stray_byte(uint32_t character)
{
    return character >= 0xDC80 && character <= 0xDCFF;
}

#endif
