/* Built-ins that turn one type into another. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "lang/builtins/text.h"
#include "lang/format.h"
#include "value/number.h"
#include "value/write.h"

static struct ovid_value not_a_number(struct ovid_evaluator *ev, struct ovid_value value,
                                      const char *wanted)
{
    ovid_error(ev, "%s is not %s", ovid_show(ev, value), wanted);
    return value.type == OVID_TEXT ? ovid_advise(ev, "`numbers(text)` finds every number in a text")
                                   : ovid_unset();
}

static struct ovid_value truncated(struct ovid_evaluator *ev, double number)
{
    if (isnan(number))
        return ovid_error(ev, "nan is not an int");
    return number >= -0x1p63 && number < 0x1p64 ? ovid_integer((ovid_wide)number)
                                                : ovid_overflow(ev);
}

static OVID_BUILTIN(to_int)
{
    struct ovid_value value = args[0], base = ovid_or(args[1], ovid_int(10));

    if (base.u == 1 || base.u > 36 || (ovid_is_set(args[1]) && !ovid_is_string(value)))
        return ovid_error(ev, "a base is 0 or from 2 to 36, and goes with text");
    if (ovid_is_number(value))
        return value.type == OVID_FLOAT ? truncated(ev, value.f)
                                        : ovid_integer(ovid_as_wide(value));
    if (!ovid_is_string(value))
        return not_a_number(ev, value, "an int");
    struct ovid_value text = ovid_strip_space(value);
    enum ovid_parsed parsed = ovid_parse_integer(text.text, text.size, (int)base.i, &value);
    return parsed == OVID_PARSED      ? value
           : parsed == OVID_TOO_LARGE ? ovid_overflow(ev)
                                      : not_a_number(ev, args[0], "an int");
}

static OVID_BUILTIN(to_float)
{
    struct ovid_value value = args[0];

    if (ovid_is_number(value))
        return ovid_float(ovid_as_double(value));
    struct ovid_value text = ovid_is_string(value) ? ovid_strip_space(value) : ovid_string("");
    return ovid_parse_float(text.text, text.size, &value) ? value
                                                          : not_a_number(ev, args[0], "a number");
}

static OVID_BUILTIN(to_bool)
{
    return ovid_bool(ovid_truth(args[0]));
}

static OVID_BUILTIN(to_text)
{
    size_t start = ev->scratch.size;

    ovid_write(&ev->scratch, args[0], call->builtin->variant);
    return ovid_take_text(ev, start);
}

static OVID_BUILTIN(format)
{
    size_t start = ev->scratch.size;
    char based[] = {'#', (char)call->builtin->variant};

    return ovid_format(ev, args[0], based[1] ? ovid_text(based, 2) : args[1])
               ? ovid_take_text(ev, start)
               : ovid_unset();
}

static OVID_BUILTIN(ord)
{
    const char *at = args[0].text;

    if (ovid_length(ev, args[0]) != 1)
        return ovid_error(ev, "`ord` takes one character, not %s", ovid_show(ev, args[0]));
    return ovid_int(args[0].type == OVID_BYTES ? (unsigned char)*at
                                               : ovid_utf8_next(&at, at + args[0].size));
}

static OVID_BUILTIN(chr)
{
    size_t start = ev->scratch.size;

    if (args[0].u > UINT32_MAX || !ovid_utf8_put(&ev->scratch, (uint32_t)args[0].u))
        return ovid_error(ev, "no character has the number %s", ovid_show(ev, args[0]));
    return ovid_take_text(ev, start);
}

static OVID_BUILTIN(to_bytes)
{
    char *data = ovid_arena_alloc(&ev->arena, args[0].size);

    for (uint32_t i = 0; i < args[0].size; i++) {
        if (!ovid_is_integer(args[0].items[i]) || args[0].items[i].u > 255)
            return ovid_error(ev, "a byte is an int from 0 to 255, not %s",
                              ovid_show(ev, args[0].items[i]));
        data[i] = (char)args[0].items[i].u;
    }
    return (struct ovid_value){.type = OVID_BYTES, .size = args[0].size, .text = data};
}

static OVID_BUILTIN(recode)
{
    struct ovid_value value = args[0];

    value.type = call->builtin->variant;
    return value;
}

static struct ovid_value round_integer(struct ovid_evaluator *ev, ovid_wide number, int digits)
{
    ovid_wide unit = 1;

    for (int i = 0; i > digits && i > -21; i--)
        unit *= 10;
    ovid_wide rest = (number % unit + unit) % unit, below = number - rest;
    bool up = 2 * rest > unit || (2 * rest == unit && below / unit % 2);
    return ovid_checked_integer(ev, up ? below + unit : below);
}

/* Through decimal text, which rounds the exact value once. */
static double round_float(struct ovid_evaluator *ev, double number, int digits)
{
    size_t start = ev->scratch.size;
    int kept = digits + (isfinite(number) ? ovid_decimal_of(number).exponent : 0);

    if (!isfinite(number) || kept > 17)
        return number;
    if (digits >= 0)
        ovid_buffer_printf(&ev->scratch, "%.*f", digits, number);
    else if (kept >= 0)
        ovid_buffer_printf(&ev->scratch, "%.*e", kept, number);
    else
        ovid_buffer_printf(&ev->scratch, "%de%d", fabs(number) > 5 * pow(10, -digits - 1), -digits);
    double rounded = strtod(ovid_buffer_text(&ev->scratch) + start, NULL);
    ev->scratch.size = start;
    return copysign(rounded, number);
}

static OVID_BUILTIN(round_number)
{
    int digits =
        ovid_is_set(args[1]) ? (int)OVID_MAX(OVID_MIN(ovid_as_wide(args[1]), 400), -400) : 0;

    if (args[0].type != OVID_FLOAT)
        return round_integer(ev, ovid_as_wide(args[0]), digits);
    return ovid_is_set(args[1]) ? ovid_float(round_float(ev, args[0].f, digits))
                                : truncated(ev, rint(args[0].f));
}

const struct ovid_builtin ovid_convert_builtins[] = {
    {"int", "x:a base:i?", to_int, {0}, 0},
    {"float", "x:a", to_float, {0}, 0},
    {"bool", "x:a", to_bool, {0}, 0},
    {"str", "x:a", to_text, {OVID_STR}, 0},
    {"repr", "x:a", to_text, {OVID_REPR}, 0},
    {"to_json", "x:a", to_text, {OVID_JSON}, 0},
    {"format", "x:a format:t?", format, {0}, 0},
    {"hex", "x:i", format, {'x'}, 0},
    {"oct", "x:i", format, {'o'}, 0},
    {"bin", "x:i", format, {'b'}, 0},
    {"ord", "character:b", ord, {0}, 0},
    {"chr", "number:i", chr, {0}, 0},
    {"bytes", "xs:s", to_bytes, {0}, 0},
    {".encode", "text:t", recode, {OVID_BYTES}, 0},
    {".decode", "bytes:b", recode, {OVID_TEXT}, 0},
    {"round", "number:n ndigits:i?", round_number, {0}, 0},
    {0},
};
