#include "value/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

struct ovid_decimal ovid_decimal_of(double number)
{
    struct ovid_decimal decimal = {0};
    char text[40];
    int ignored;

    number = fabs(number);
    /* Up to DBL_DIG digits survive a normal double, so only zeros can pad that many. */
    for (int count = number < DBL_MIN ? 1 : DBL_DIG;; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, number);
        if (count == DBL_DECIMAL_DIG || strtod(text, NULL) == number)
            break;
        /* Doubles lie twice as far apart above a power of two, so rounding up may read back. */
        if (count > 1 && frexp(number, &ignored) == 0.5 && text[count] != '9') {
            text[count]++;
            if (strtod(text, NULL) == number)
                break;
        }
    }
    const char *at = text;
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            decimal.digits[decimal.count++] = *at;
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0')
        decimal.digits[--decimal.count] = '\0';
    decimal.exponent = (int)strtol(at + 1, NULL, 10);
    return decimal;
}

void ovid_write_integer(struct ovid_buffer *out, ovid_wide number)
{
    char text[24], *at = text + sizeof text;
    uint64_t rest = (uint64_t)(number < 0 ? -number : number);

    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    ovid_buffer_add(out, at, (size_t)(text + sizeof text - at));
}

void ovid_write_float(struct ovid_buffer *out, double number)
{
    if (signbit(number) && !isnan(number))
        ovid_buffer_putc(out, '-');
    if (!isfinite(number)) {
        ovid_buffer_puts(out, isnan(number) ? "nan" : "inf");
        return;
    }
    struct ovid_decimal decimal = ovid_decimal_of(number);
    int whole = decimal.exponent + 1;
    if (whole < -3 || whole > 16) {
        ovid_buffer_printf(out, "%c%s%se%+03d", decimal.digits[0], decimal.count > 1 ? "." : "",
                           decimal.digits + 1, decimal.exponent);
    } else if (whole <= 0) {
        ovid_buffer_puts(out, "0.");
        ovid_buffer_repeat(out, '0', (size_t)-whole);
        ovid_buffer_puts(out, decimal.digits);
    } else {
        ovid_buffer_add(out, decimal.digits, (size_t)OVID_MIN(whole, decimal.count));
        ovid_buffer_repeat(out, '0', (size_t)OVID_MAX(whole - decimal.count, 0));
        ovid_buffer_putc(out, '.');
        ovid_buffer_puts(out, whole < decimal.count ? decimal.digits + whole : "0");
    }
}

static size_t sign_size(const char *text, size_t size)
{
    return size && (text[0] == '-' || text[0] == '+');
}

static int prefix_base(const char *text, size_t size)
{
    if (size < 2 || text[0] != '0')
        return 0;
    int letter = text[1] | 0x20;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

enum ovid_parsed ovid_parse_integer(const char *text, size_t size, int base,
                                    struct ovid_value *number)
{
    size_t at = sign_size(text, size);
    int prefixed = prefix_base(text + at, size - at);
    bool after_digit = false;
    ovid_wide total = 0;

    if (prefixed && (base == 0 || base == prefixed)) {
        base = prefixed;
        at += 2 + (at + 2 < size && text[at + 2] == '_');
    }
    base = base ? base : 10;
    for (; at < size; at++) {
        int letter = text[at] | 0x20;
        int digit = is_digit(text[at]) ? text[at] - '0' : letter >= 'a' ? letter - 'a' + 10 : base;
        if (text[at] == '_' ? !after_digit : digit >= base)
            return OVID_NOT_A_NUMBER;
        after_digit = text[at] != '_';
        if (after_digit && total <= UINT64_MAX)
            total = total * base + digit;
    }
    if (!after_digit)
        return OVID_NOT_A_NUMBER;
    total = text[0] == '-' ? -total : total;
    if (!ovid_wide_fits(total))
        return OVID_TOO_LARGE;
    *number = ovid_integer(total);
    return OVID_PARSED;
}

static size_t skip_digits(const char *text, size_t at, size_t size)
{
    while (at < size && is_digit(text[at]))
        at++;
    return at;
}

size_t ovid_scan_number(const char *text, size_t size)
{
    size_t start = sign_size(text, size), end = skip_digits(text, start, size);
    bool point = end < size && text[end] == '.';

    if (point)
        end = skip_digits(text, end + 1, size);
    if (end == start + point)
        return 0;
    if (end < size && (text[end] | 0x20) == 'e') {
        size_t power = end + 1 + sign_size(text + end + 1, size - end - 1);
        if (power < size && is_digit(text[power]))
            end = skip_digits(text, power, size);
    }
    return end;
}

bool ovid_parse_float(const char *text, size_t size, struct ovid_value *number)
{
    char small[64];
    char *plain = size < sizeof small ? small : ovid_alloc(size + 1);
    size_t kept = 0;

    for (size_t i = 0; i < size; i++)
        if (text[i] != '_' || !i || i + 1 == size || !is_digit(text[i - 1]) ||
            !is_digit(text[i + 1]))
            plain[kept++] = text[i];
    plain[kept] = '\0';

    const char *word = plain + sign_size(plain, kept);
    bool valid = kept && strlen(plain) == kept &&
                 (ovid_scan_number(plain, kept) == kept || !strcasecmp(word, "inf") ||
                  !strcasecmp(word, "infinity") || !strcasecmp(word, "nan"));
    if (valid)
        *number = ovid_float(strtod(plain, NULL));
    if (plain != small)
        free(plain);
    return valid;
}

bool ovid_parse_number(const char *text, size_t size, struct ovid_value *number)
{
    return ovid_parse_integer(text, size, 10, number) == OVID_PARSED ||
           ovid_parse_float(text, size, number);
}
