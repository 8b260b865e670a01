#include "value/write.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "value/number.h"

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
        ovid_write(out, key, style);
        return;
    }
    struct ovid_buffer text = {0};
    ovid_write(&text, key, OVID_JSON);
    write_quoted(out, ovid_text(text.data, text.size), style);
    ovid_buffer_free(&text);
}

static void write_container(struct ovid_buffer *out, struct ovid_value value, enum ovid_style style)
{
    bool list = value.type == OVID_LIST;

    style = style == OVID_STR ? OVID_REPR : style;
    ovid_buffer_putc(out, list ? '[' : '{');
    for (uint32_t i = 0; i < value.size && out->size <= OVID_MAX_TEXT; i++) {
        if (i)
            ovid_buffer_puts(out, ", ");
        if (!list) {
            write_key(out, value.dict->keys[i], style);
            ovid_buffer_puts(out, ": ");
        }
        ovid_write(out, list ? value.items[i] : value.dict->values[i], style);
    }
    ovid_buffer_putc(out, list ? ']' : '}');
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
        else
            write_quoted(out, value, style);
        break;
    case OVID_LIST:
    case OVID_DICT: write_container(out, value, style); break;
    case OVID_FUNCTION: ovid_buffer_puts(out, json ? "null" : "<function>"); break;
    default: ovid_buffer_puts(out, json ? "null" : "None");
    }
}

void ovid_write_brief(struct ovid_buffer *out, struct ovid_value value, size_t width)
{
    size_t start = out->size;

    ovid_write(out, value, OVID_SPEC);
    if (out->size - start <= width)
        return;
    char *text = ovid_buffer_text(out);
    size_t head = ovid_utf8_boundary(text, start + width * 2 / 3);
    size_t tail = ovid_utf8_boundary(text, out->size - width / 4);
    char *ending = strdup(text + tail);
    out->size = head;
    ovid_buffer_printf(out, " ... %s (%u %s)", ending, value.size,
                       ovid_is_string(value) ? "bytes" : "items");
    free(ending);
}
