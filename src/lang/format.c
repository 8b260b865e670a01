#include "lang/format.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "lang/access.h"
#include "value/number.h"
#include "value/write.h"

enum { WIDEST = 1 << 20 };

struct format {
    struct ovid_value fill;
    char align, sign, grouping, type;
    bool plain_zero, alternate, zero_fill;
    int width, precision; /* -1 for no precision */
};

struct reader {
    const char *at, *end;
};

/* The next byte if it is one of `bytes`, else 0. */
static char take(struct reader *reader, const char *bytes)
{
    if (reader->at < reader->end && *reader->at && strchr(bytes, *reader->at))
        return *reader->at++;
    return 0;
}

static int take_count(struct reader *reader, int absent)
{
    int count = -1;

    for (char digit; count <= WIDEST && (digit = take(reader, "0123456789"));)
        count = 10 * OVID_MAX(count, 0) + digit - '0';
    return count < 0 ? absent : count;
}

static bool parse_format(struct ovid_value text, struct format *format)
{
    struct reader reader = {text.text, text.text + text.size}, filled = reader;

    *format = (struct format){.precision = -1};
    ovid_utf8_next(&filled.at, filled.end);
    format->align = take(&filled, "<>=^");
    if (format->align) {
        format->fill = ovid_text(text.text, (size_t)(filled.at - 1 - text.text));
        reader = filled;
    } else {
        format->align = take(&reader, "<>=^");
    }
    format->sign = take(&reader, "+- ");
    format->plain_zero = take(&reader, "z");
    format->alternate = take(&reader, "#");
    format->zero_fill = !format->fill.size && take(&reader, "0");
    format->width = take_count(&reader, 0);
    format->grouping = take(&reader, ",_");
    if (take(&reader, "."))
        format->precision = take_count(&reader, WIDEST + 1);
    format->type = take(&reader, "bcdeEfFgGnosxX%");
    return reader.at == reader.end && format->width <= WIDEST && format->precision <= WIDEST;
}

static void write_padded(struct ovid_buffer *out, const struct format *format, char natural,
                         const char *prefix, struct ovid_value body)
{
    char align = format->align ? format->align : natural;
    struct ovid_value fill =
        format->fill.size ? format->fill : ovid_string(format->zero_fill ? "0" : " ");
    int64_t padding = OVID_MAX(
        format->width - (int64_t)(strlen(prefix) + ovid_utf8_length(body.text, body.size)), 0);
    int64_t before = align == '<' ? 0 : align == '^' ? padding / 2 : padding;

    ovid_buffer_puts(out, align == '=' ? prefix : "");
    for (int64_t i = 0; i < before; i++)
        ovid_buffer_add(out, fill.text, fill.size);
    ovid_buffer_puts(out, align == '=' ? "" : prefix);
    ovid_buffer_add(out, body.text, body.size);
    for (int64_t i = before; i < padding; i++)
        ovid_buffer_add(out, fill.text, fill.size);
}

/* `digits` is the number without its sign; zeros that fill the width are grouped too. */
static void write_number(struct ovid_buffer *out, const struct format *format, bool negative,
                         const char *base, const char *digits)
{
    bool based = format->type && strchr("boxX", format->type);
    size_t whole = strspn(digits, based ? "0123456789abcdefABCDEF" : "0123456789"), size = whole,
           group = based ? 4 : 3;
    char prefix[4] = {(char)(negative ? '-' : format->sign == '-' ? 0 : format->sign)};
    char natural = format->zero_fill ? '=' : '>';
    struct ovid_buffer body = {0};

    memcpy(prefix + strlen(prefix), base, strlen(base) + 1);
    bool zeros = (format->align ? format->align : natural) == '=' &&
                 (format->zero_fill || (format->fill.size == 1 && *format->fill.text == '0'));
    while (format->grouping && zeros && whole &&
           strlen(prefix) + strlen(digits + whole) + size + (size - 1) / group <
               (size_t)format->width)
        size++;
    for (; size > 0; size--) {
        ovid_buffer_putc(&body, (char)(size > whole ? '0' : digits[whole - size]));
        if (format->grouping && size > 1 && (size - 1) % group == 0)
            ovid_buffer_putc(&body, format->grouping);
    }
    ovid_buffer_puts(&body, digits + whole);
    write_padded(out, format, natural, prefix, ovid_text(body.data, body.size));
    ovid_buffer_free(&body);
}

static void write_integer(struct ovid_buffer *out, const struct format *format, ovid_wide number)
{
    char type = (char)tolower(format->type), base[] = {'0', format->type, 0};
    unsigned radix = type == 'b' ? 2 : type == 'o' ? 8 : type == 'x' ? 16 : 10;
    uint64_t rest = (uint64_t)(number < 0 ? -number : number);
    int least = OVID_MAX(format->precision, 1), size = least + 64;
    char *digits = ovid_alloc(size + 1), *at = digits + size;

    for (; rest || least > 0; rest /= radix, least--)
        *--at = (format->type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[rest % radix];
    write_number(out, format, number < 0, format->alternate && radix != 10 ? base : "", at);
    free(digits);
}

/* With a precision and no type: like `g`, but a fixed number keeps a digit after the point. */
static void write_general(struct ovid_buffer *digits, const struct format *format, double size)
{
    int precision = OVID_MAX(format->precision, 1);

    ovid_buffer_printf(digits, "%.*e", precision - 1, size);
    char *exponent = strchr(ovid_buffer_text(digits), 'e');
    long power = exponent ? strtol(exponent + 1, NULL, 10) : 0;
    bool scientific = power < -4 || power >= precision - 1;
    digits->size = 0;
    if (scientific)
        ovid_buffer_printf(digits, format->alternate ? "%#.*e" : "%.*e", precision - 1, size);
    else
        ovid_buffer_printf(digits, "%.*f", precision - 1 - (int)power, size);

    char *text = ovid_buffer_text(digits), *end = strchrnul(text, 'e'), *kept = end;
    if (format->alternate || !strchr(text, '.'))
        return;
    while (kept[-1] == '0')
        kept--;
    if (kept[-1] == '.')
        kept += scientific ? -1 : 1;
    memmove(kept, end, strlen(end) + 1);
    digits->size = strlen(text);
}

static void write_float(struct ovid_buffer *out, const struct format *format, double number)
{
    struct ovid_buffer digits = {0};
    int precision = format->precision < 0 ? 6 : format->precision;
    double size = fabs(format->type == '%' ? 100 * number : number);
    bool alternate = format->alternate;

    switch (tolower(format->type)) {
    case 'e': ovid_buffer_printf(&digits, alternate ? "%#.*e" : "%.*e", precision, size); break;
    case 'g':
    case 'n': ovid_buffer_printf(&digits, alternate ? "%#.*g" : "%.*g", precision, size); break;
    case 0:
        format->precision < 0 ? ovid_write_float(&digits, size)
                              : write_general(&digits, format, size);
        break;
    default: ovid_buffer_printf(&digits, alternate ? "%#.*f" : "%.*f", precision, size);
    }
    bool zero = format->plain_zero && strtod(ovid_buffer_text(&digits), NULL) == 0;
    ovid_buffer_puts(&digits, format->type == '%' ? "%" : "");
    for (size_t i = 0; isupper(format->type) && i < digits.size; i++)
        digits.data[i] = (char)toupper(digits.data[i]);
    write_number(out, format, signbit(number) && !isnan(number) && !zero, "",
                 ovid_buffer_text(&digits));
    ovid_buffer_free(&digits);
}

static bool write_character(struct ovid_evaluator *ev, const struct format *format,
                            struct ovid_value code)
{
    struct ovid_buffer text = {0};
    bool valid = code.u <= UINT32_MAX && ovid_utf8_put(&text, (uint32_t)code.u);

    write_padded(&ev->scratch, format, '>', "", ovid_text(text.data, text.size));
    ovid_buffer_free(&text);
    return valid;
}

/* False if the format does not suit the value. */
static bool write_formatted(struct ovid_evaluator *ev, const struct format *format,
                            struct ovid_value value)
{
    char type = format->type;

    if (value.type == OVID_TEXT) {
        if (format->precision >= 0 && ovid_length(ev, value) > (uint32_t)format->precision)
            value.size = ovid_text_offset(ev, value, format->precision);
        write_padded(&ev->scratch, format, '<', "", value);
        return (!type || type == 's') && !format->sign && !format->grouping &&
               format->align != '=' && !format->alternate;
    }
    if (format->grouping &&
        (type == 'n' || type == 'c' || (format->grouping == ',' && type && strchr("boxX", type))))
        return false;
    if (ovid_is_integer(value) && type == 'c')
        return !format->sign && !format->alternate && write_character(ev, format, value);
    if (ovid_is_integer(value) && strchr("bdnoxX", type))
        write_integer(&ev->scratch, format, ovid_as_wide(value));
    else if (ovid_is_number(value) && strchr("eEfFgGn%", type))
        write_float(&ev->scratch, format, ovid_as_double(value));
    else
        return false;
    return true;
}

bool ovid_format(struct ovid_evaluator *ev, struct ovid_value value, struct ovid_value format)
{
    struct format parsed;

    if (format.size == 0) {
        ovid_write(&ev->scratch, value, OVID_STR);
        return true;
    }
    bool valid = parse_format(format, &parsed);
    bool whole = ovid_is_integer(value) && strchr("bcdnoxX", parsed.type);
    if (!valid)
        ovid_error(ev, "%s is not a format", ovid_show(ev, format));
    else if ((whole && parsed.precision >= 0) || !write_formatted(ev, &parsed, value))
        ovid_error(ev, "the format %s does not suit %s: %s", ovid_show(ev, format),
                   ovid_type_name(value), ovid_show(ev, value));
    else
        return true;
    return false;
}

static bool parse_conversion(struct reader *reader, struct format *format)
{
    *format = (struct format){.precision = -1};
    for (char flag; (flag = take(reader, "-+ #0"));) {
        format->alternate |= flag == '#';
        format->zero_fill |= flag == '0';
        if (flag == '-')
            format->align = '<';
        else if (flag == '+' || (flag == ' ' && !format->sign))
            format->sign = flag;
    }
    format->zero_fill &= !format->align;
    format->width = take_count(reader, 0);
    if (take(reader, "."))
        format->precision = take_count(reader, 0);
    take(reader, "hlL");
    format->type = take(reader, "cdiueEfFgGorsxX");
    return format->type && format->width <= WIDEST && format->precision <= WIDEST;
}

static bool write_conversion(struct ovid_evaluator *ev, struct format format,
                             struct ovid_value value)
{
    if (strchr("diu", format.type)) {
        format.type = 'd';
        if (value.type == OVID_FLOAT && value.f >= -0x1p63 && value.f < 0x1p64)
            value = ovid_integer((ovid_wide)value.f);
        else if (value.type == OVID_FLOAT && isfinite(value.f))
            format = (struct format){.align = format.align,
                                     .sign = format.sign,
                                     .zero_fill = format.zero_fill,
                                     .width = format.width,
                                     .type = 'f'};
    } else if (strchr("rs", format.type) || (format.type == 'c' && value.type == OVID_TEXT)) {
        size_t start = ev->scratch.size;
        ovid_write(&ev->scratch, value, format.type == 'r' ? OVID_REPR : OVID_STR);
        value = ovid_take_text(ev, start);
        format = (struct format){.align = format.align ? '<' : '>',
                                 .width = format.width,
                                 .precision = format.precision};
    }
    return write_formatted(ev, &format, value);
}

struct ovid_value ovid_format_percent(struct ovid_evaluator *ev, struct ovid_value text,
                                      struct ovid_value arguments)
{
    struct ovid_value list = arguments.type == OVID_LIST ? arguments : ovid_list(&arguments, 1);
    struct reader reader = {text.text, text.text + text.size};
    size_t start = ev->scratch.size;
    uint32_t used = 0;

    while (reader.at < reader.end && ev->scratch.size <= OVID_MAX_TEXT) {
        struct format format;
        char byte = *reader.at++;
        if (byte != '%' || take(&reader, "%"))
            ovid_buffer_putc(&ev->scratch, byte);
        else if (!parse_conversion(&reader, &format))
            return ovid_error(ev, "%s has a `%%` that starts no conversion", ovid_show(ev, text));
        else if (used++ < list.size && !write_conversion(ev, format, list.items[used - 1]))
            return ovid_error(ev, "`%%%c` does not suit %s", format.type,
                              ovid_show(ev, list.items[used - 1]));
    }
    if (used != list.size) {
        ovid_error(ev, "%s takes %u values, not %u", ovid_show(ev, text), used, list.size);
        return ovid_advise(ev, "if the text holds a number, read it first with `int` or `float`");
    }
    return ovid_take_text(ev, start);
}
