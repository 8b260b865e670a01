#include "base/utf8.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum { LONGEST_CHARACTER = 4 };

uint32_t ovid_utf8_next(const char **at, const char *end)
{
    const uint8_t *bytes = (const uint8_t *)*at;
    ucs4_t character = bytes[0];
    int size = character < 0x80 ? 1 : u8_mbtoucr(&character, bytes, (size_t)(end - *at));

    *at += OVID_MAX(size, 1);
    return size > 0 ? character : 0xDC00U + bytes[0];
}

bool ovid_utf8_put(struct ovid_buffer *out, uint32_t character)
{
    if (ovid_is_stray_byte(character)) {
        ovid_buffer_putc(out, (char)(character & 0xFF));
        return true;
    }
    int size = u8_uctomb((uint8_t *)ovid_buffer_room(out, LONGEST_CHARACTER), character,
                         LONGEST_CHARACTER);
    out->size += (size_t)OVID_MAX(size, 0);
    return size > 0;
}

size_t ovid_utf8_length(const char *text, size_t size)
{
    size_t length = 0;

    for (const char *end = text + size; text < end; length++)
        ovid_utf8_next(&text, end);
    return length;
}

size_t ovid_utf8_boundary(const char *text, size_t offset)
{
    for (int i = 1; i < LONGEST_CHARACTER && offset && (text[offset] & 0xC0) == 0x80; i++)
        offset--;
    return offset;
}

size_t ovid_utf8_previous(const char *text, size_t offset)
{
    size_t start = ovid_utf8_boundary(text, offset - 1);
    const char *end = text + start;

    ovid_utf8_next(&end, text + offset);
    return end == text + offset ? start : offset - 1;
}

const char *ovid_utf8_invalid(const char *text, size_t size)
{
    return (const char *)u8_check((const uint8_t *)text, size);
}

void ovid_utf8_change_case(const char *text, size_t size, bool upper, struct ovid_buffer *out)
{
    for (const char *end = text + size; text < end;) {
        const char *stray = ovid_utf8_invalid(text, (size_t)(end - text));
        size_t valid = (size_t)((stray ? stray : end) - text), changed_size = 0;
        uint8_t *changed = (upper ? u8_toupper : u8_tolower)((const uint8_t *)text, valid, NULL,
                                                             NULL, NULL, &changed_size);

        ovid_buffer_add(out, changed, changed_size);
        free(changed);
        text += valid;
        if (stray)
            ovid_buffer_putc(out, *text++);
    }
}

bool ovid_is_space(uint32_t character)
{
    if (character <= ' ')
        return (character >= '\t' && character <= '\r') || character >= 0x1C;
    return character >= 0x80 && uc_is_property_white_space(character);
}

bool ovid_is_printable(uint32_t character)
{
    return character == ' ' ||
           !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

bool ovid_is_letter(uint32_t character)
{
    return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L);
}

bool ovid_is_digit(uint32_t character)
{
    return uc_digit_value(character) >= 0;
}
