#include "value/write.h"

#include <math.h>

#include "base/utf8.h"
#include "value/array.h"
#include "value/number.h"

enum { SMALL_ARRAY = 36 };

static bool is_json(enum ovid_style style)
{
    return style >= OVID_JSON;
}

static void write_escape(struct ovid_buffer *out, uint32_t character, bool json)
{
    const char *plain = json ? "\n\r\t\b\f" : "\n\r\t";
    const char *named = character && character < ' ' ? strchr(plain, (int)character) : NULL;

    if (named)
        ovid_buffer_printf(out, "\\%c", "nrtbf"[named - plain]);
    else if (character < 0x100 && !json)
        ovid_buffer_printf(out, "\\x%02x", character);
    else if (character < 0x10000)
        ovid_buffer_printf(out, "\\u%04x", character);
    else if (json)
        ovid_buffer_printf(out, "\\u%04x\\u%04x", 0xD7C0 + (character >> 10),
                           0xDC00 + (character & 0x3FF));
    else
        ovid_buffer_printf(out, "\\U%08x", character);
}

static void write_quoted(struct ovid_buffer *out, struct ovid_value text, enum ovid_style style)
{
    bool bytes = text.type == OVID_BYTES, json = is_json(style);
    char quote = '"';

    if (style <= OVID_REPR &&
        !(text.size && memchr(text.text, '\'', text.size) && !memchr(text.text, '"', text.size)))
        quote = '\'';
    if (bytes && !json)
        ovid_buffer_putc(out, 'b');
    ovid_buffer_putc(out, quote);
    for (const char *at = text.text, *end = at + text.size; at < end;) {
        const char *start = at;
        while (at < end && *at >= ' ' && *at <= '~' && *at != quote && *at != '\\')
            at++;
        ovid_buffer_add(out, start, (size_t)(at - start));
        if (at == end)
            break;
        start = at;
        uint32_t character = bytes && !json ? (unsigned char)*at++ : ovid_utf8_next(&at, end);
        if (character == (uint32_t)quote || character == '\\')
            ovid_buffer_putc(out, '\\');
        if (character < 0x7F ? character >= ' ' : !json && !bytes && ovid_is_printable(character))
            ovid_buffer_add(out, start, (size_t)(at - start));
        else
            write_escape(out, character, json);
    }
    ovid_buffer_putc(out, quote);
}

static void write_float(struct ovid_buffer *out, double number, enum ovid_style style)
{
    if (isfinite(number) || !is_json(style))
        ovid_write_float(out, number);
    else
        ovid_buffer_printf(out, style == OVID_JSON ? "%s" : "\"%s\"",
                           isnan(number) ? "NaN"
                           : number > 0  ? "Infinity"
                                         : "-Infinity");
}

static void write_key(struct ovid_buffer *out, struct ovid_value key, enum ovid_style style)
{
    if (!is_json(style) || ovid_is_string(key)) {
        ovid_write(out, key, OVID_MIN(style, OVID_JSON));
        return;
    }
    struct ovid_buffer text = {0};
    ovid_write(&text, key, OVID_JSON);
    write_quoted(out, ovid_text(text.data, text.size), style);
    ovid_buffer_free(&text);
}

static void write_container(struct ovid_buffer *out, struct ovid_value value, enum ovid_style style)
{
    bool list = ovid_has_items(value);
    struct ovid_array row;

    style = style == OVID_STR ? OVID_REPR : style;
    ovid_buffer_putc(out, list ? '[' : '{');
    for (uint32_t i = 0; i < value.size && out->size <= OVID_MAX_TEXT; i++) {
        if (i)
            ovid_buffer_puts(out, ", ");
        if (!list) {
            write_key(out, value.dict->keys[i], style);
            ovid_buffer_puts(out, ": ");
        }
        ovid_write(out, list ? ovid_item(value, i, &row) : value.dict->values[i], style);
    }
    ovid_buffer_putc(out, list ? ']' : '}');
}

void ovid_write_base64(struct ovid_buffer *out, const void *data, size_t size)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    char *room = ovid_buffer_room(out, (size + 2) / 3 * 4);

    for (size_t at = 0; at < size; at += 3, out->size += 4) {
        size_t count = OVID_MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)((const uint8_t *)data)[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *room++ = digits[i <= count ? bits >> (18 - 6 * i) & 63 : 64];
    }
}

static void write_base64_field(struct ovid_buffer *out, const void *data, size_t size)
{
    ovid_buffer_puts(out, "\"base64\": \"");
    ovid_write_base64(out, data, size);
    ovid_buffer_puts(out, "\"}");
}

/* JSON has no text for bytes that are not UTF-8. */
static void write_bytes_field(struct ovid_buffer *out, struct ovid_value bytes)
{
    ovid_buffer_putc(out, '{');
    write_base64_field(out, bytes.text, bytes.size);
}

static void write_shape(struct ovid_buffer *out, const struct ovid_array *array,
                        const char *between)
{
    for (unsigned i = 0; i < array->rank; i++)
        ovid_buffer_printf(out, "%s%u", i ? between : "", array->shape[i]);
}

static void write_packed(struct ovid_buffer *out, const struct ovid_array *array)
{
    ovid_buffer_puts(out, "{\"dtype\": ");
    ovid_write(out, ovid_element_name(array->element), OVID_JSON);
    ovid_buffer_puts(out, ", \"shape\": [");
    write_shape(out, array, ", ");
    ovid_buffer_puts(out, "], ");
    if (ovid_is_set(array->origin)) {
        ovid_buffer_puts(out, "\"from\": ");
        ovid_write(out, array->origin, OVID_JSON);
        ovid_buffer_puts(out, ", ");
    }
    write_base64_field(out, array->data, ovid_array_bytes(array));
}

static void write_summary(struct ovid_buffer *out, const struct ovid_array *array)
{
    struct ovid_value name = ovid_element_name(array->element);

    if (array->count <= SMALL_ARRAY && array->shape[0] <= SMALL_ARRAY) {
        ovid_buffer_puts(out, array->is_list ? "" : "array(");
        write_container(out, ovid_array_value(array), OVID_REPR);
        if (!array->is_list)
            ovid_buffer_printf(out, ", \"%.*s\")", (int)name.size, name.text);
    } else {
        ovid_buffer_puts(out, ovid_is_image(array) ? "image " : "array ");
        write_shape(out, array, "x");
        if (!ovid_is_image(array) || array->element != OVID_UINT8)
            ovid_buffer_printf(out, " of %.*s", (int)name.size, name.text);
    }
    if (ovid_is_set(array->origin)) {
        ovid_buffer_puts(out, " from ");
        ovid_write(out, array->origin, OVID_SPEC);
    }
}

void ovid_write(struct ovid_buffer *out, struct ovid_value value, enum ovid_style style)
{
    bool json = is_json(style);

    switch (value.type) {
    case OVID_BOOL:
        ovid_buffer_puts(out, value.i ? (json ? "true" : "True") : (json ? "false" : "False"));
        break;
    case OVID_INT:
    case OVID_UINT: ovid_write_integer(out, ovid_as_wide(value)); break;
    case OVID_FLOAT: write_float(out, value.f, style); break;
    case OVID_TEXT:
    case OVID_BYTES:
        if (style == OVID_STR && value.type == OVID_TEXT)
            ovid_buffer_add(out, value.text, value.size);
        else if (style == OVID_STRICT_JSON && value.type == OVID_BYTES)
            write_bytes_field(out, value);
        else
            write_quoted(out, value, style);
        break;
    case OVID_ARRAY:
        if (style == OVID_SPEC)
            write_summary(out, value.array);
        else if (style == OVID_STRICT_JSON && ovid_is_array(value))
            write_packed(out, value.array);
        else
            write_container(out, value, style);
        break;
    case OVID_LIST:
    case OVID_DICT: write_container(out, value, style); break;
    case OVID_FUNCTION: ovid_buffer_puts(out, json ? "null" : "<function>"); break;
    default: ovid_buffer_puts(out, json ? "null" : "None");
    }
}
