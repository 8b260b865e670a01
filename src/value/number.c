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

/* Writes backwards from `end`, and returns where the digits start. */
static char *write_digits(char *end, uint64_t number)
{
    do
        *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* For numbers from 1e-9 to 1e15, which are nearly all that go to a subject, and for which 128 bits
 * are exact. Scales the interval that reads back as `number` to 18 digits, drops digits while it
 * still holds a whole number, and takes the one of those that is nearest. */
static struct ovid_decimal usual_decimal(double number)
{
    const uint64_t hidden_bit = UINT64_C(1) << 52, bits = ovid_float(number).u;
    uint64_t mantissa = bits % hidden_bit + hidden_bit, odd = mantissa & 1, fives = 1, unit = 1;
    int binary = (int)(bits >> 52) - 1023, scale = 17 - (int)floor(binary * (M_LN2 / M_LN10));
    int shift = 54 - binary - scale;

    for (int i = 0; i < scale; i++)
        fives *= 5;
    ovid_uwide middle = (ovid_uwide)(4 * mantissa) * fives;
    ovid_uwide below = middle - (ovid_uwide)(mantissa == hidden_bit ? 1 : 2) * fives;
    uint64_t low = (uint64_t)((below - !odd) >> shift) + 1;
    uint64_t high = (uint64_t)((middle + (ovid_uwide)2 * fives - odd) >> shift);
    for (; (low + 9) / 10 <= high / 10; unit *= 10, scale--) {
        low = (low + 9) / 10;
        high /= 10;
    }
    uint64_t nearest = (uint64_t)(middle >> shift) / unit;
    ovid_uwide rest = middle - ((ovid_uwide)(nearest * unit) << shift);
    nearest += 2 * rest + (nearest & 1) > (ovid_uwide)unit << shift;

    struct ovid_decimal decimal = {0};
    char text[sizeof decimal.digits], *end = text + sizeof text;
    const char *start = write_digits(end, OVID_MIN(OVID_MAX(nearest, low), high));
    decimal.count = (int)(end - start);
    decimal.exponent = decimal.count - 1 - scale;
    memcpy(decimal.digits, start, (size_t)decimal.count);
    return decimal;
}

struct ovid_decimal ovid_decimal_of(double number)
{
    struct ovid_decimal decimal = {0};
    char text[40];
    int ignored;

    number = fabs(number);
    if (number >= 1e-9 && number <= 1e15)
        return usual_decimal(number);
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
    char text[24],
        *at = write_digits(text + sizeof text, (uint64_t)(number < 0 ? -number : number));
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
    bool zeros_only = !base && at < size && text[at] == '0'; /* 010 would look like octal */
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
    if (!after_digit || (zeros_only && total))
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
