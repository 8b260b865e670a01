/* number.h: numbers to and from text, as Python writes and reads them. */
#ifndef OVID_VALUE_NUMBER_H
#define OVID_VALUE_NUMBER_H

#include "base/buffer.h"
#include "value/value.h"

/* The fewest decimal digits that read back as a given finite double. */
struct ovid_decimal {
    char digits[24]; /* no sign, point or trailing zeros; "0" for zero */
    int count;
    int exponent; /* of the first digit */
};

struct ovid_decimal ovid_decimal_of(double number);

void ovid_write_integer(struct ovid_buffer *out, ovid_wide number);
void ovid_write_float(struct ovid_buffer *out, double number);

enum ovid_parsed { OVID_PARSED, OVID_NOT_A_NUMBER, OVID_TOO_LARGE };

/* The whole text must be the number: a sign, digits, and underscores between digits. Base 0 reads
 * the prefixes 0x, 0o and 0b. */
enum ovid_parsed ovid_parse_integer(const char *text, size_t size, int base,
                                    struct ovid_value *number);

/* Reads "inf", "infinity" and "nan" too, in any letter case. */
bool ovid_parse_float(const char *text, size_t size, struct ovid_value *number);

/* The size of the decimal number at the start of `text`, sign and exponent included, or 0. */
size_t ovid_scan_number(const char *text, size_t size);

/* An int where the text is one that fits, else a float. */
bool ovid_parse_number(const char *text, size_t size, struct ovid_value *number);

#endif
