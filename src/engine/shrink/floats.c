/* Searches for the failing float that is easiest to read. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/shrink/move.h"
#include "value/number.h"

enum {
    EXACT_DIGITS = 15,
    SCANNED_TENTHS = 15,
    SCANNED_WHOLES = 10,
    REDRAWS = 32,
    REDRAWN_WHOLES = 3
};

static bool is_whole(double number)
{
    return number == trunc(number) && fabs(number) < 0x1p53;
}

static bool try_float(struct ovid_move *move, double number)
{
    return ovid_try_value(move, ovid_float(number));
}

/* With the number's sign. Through text, as a product would be rounded twice. */
static bool try_decimal(struct ovid_move *move, double digits, int exponent)
{
    char text[64];

    snprintf(text, sizeof text, "%.0fe%d", copysign(digits, move->choice.value.f), exponent);
    return try_float(move, strtod(text, NULL));
}

/* Tries the neighbours with few digits, fewest first; then lowers the digits that are left. */
static void round_off(struct ovid_move *move)
{
    struct ovid_decimal decimal = ovid_decimal_of(move->choice.value.f);
    double kept = 0;

    for (int count = 1; count <= OVID_MIN(decimal.count, EXACT_DIGITS); count++) {
        int exponent = decimal.exponent - count + 1;
        kept = 10 * kept + (decimal.digits[count - 1] - '0');
        if (count < decimal.count && !try_decimal(move, kept, exponent)) {
            if (try_decimal(move, kept + 1, exponent))
                return;
            continue;
        }
        if (!try_decimal(move, --kept, exponent))
            return;
        for (double passes = 0; kept - passes > 1;) {
            double middle = floor((passes + kept) / 2);
            *(try_decimal(move, middle, exponent) ? &kept : &passes) = middle;
        }
        return;
    }
}

/* A tiny or a huge number goes to the power of ten nearest 1 that still fails. */
static void search_exponent(struct ovid_move *move)
{
    int passes = 0, fails = ovid_decimal_of(move->choice.value.f).exponent;

    while (abs(fails - passes) > 1) {
        int middle = (passes + fails) / 2;
        *(try_decimal(move, 1, middle) ? &fails : &passes) = middle;
    }
    if (fails > 0)
        try_decimal(move, 9, fails - 1);
}

/* Some failures need a fraction, which a smaller whole part shows as well. */
static bool lower_whole_part(struct ovid_move *move)
{
    struct ovid_decimal decimal = ovid_decimal_of(move->choice.value.f);
    int places = decimal.count - 1 - decimal.exponent;

    if (decimal.exponent < 0 || places <= 0 || decimal.count > EXACT_DIGITS)
        return try_float(move, fmod(move->choice.value.f, 1));
    double unit = pow(10, places), digits = strtod(decimal.digits, NULL);
    double fraction = fmod(digits, unit), passes = -1, fails = floor(digits / unit);
    if (try_decimal(move, fraction, -places))
        return true;
    if (!try_decimal(move, digits - unit, -places))
        return false;
    while (fails - passes > 1) {
        double middle = floor((passes + fails) / 2);
        *(try_decimal(move, middle * unit + fraction, -places) ? &fails : &passes) = middle;
    }
    return true;
}

void ovid_lower_float(struct ovid_move *move)
{
    const double *number = &move->choice.value.f, origin = move->origin.f;

    if (move->tie < OVID_TRANSLATION) {
        if (try_float(move, origin == 0 ? 1 : origin > 0 ? ceil(origin) : floor(origin)))
            return;
        try_float(move, fabs(*number));
    }
    if (!try_float(move, trunc(*number)))
        try_float(move, trunc(*number) + copysign(1, *number));
    if (!is_whole(*number) && move->tie < OVID_TRANSLATION) {
        search_exponent(move);
        round_off(move);
        if (lower_whole_part(move))
            round_off(move);
    }
    if (is_whole(*number))
        ovid_lower_whole(move);
}

/* Errors of rounding come and go with the digits, so the simplest values are tried in turn. */
void ovid_scan_float(struct ovid_move *move)
{
    if (is_whole(move->choice.value.f)) {
        ovid_scan_whole(move);
        return;
    }
    for (int whole = 1; whole <= SCANNED_WHOLES; whole++)
        if (try_decimal(move, whole, 0))
            return;
    for (int tenths = 1; tenths <= SCANNED_TENTHS; tenths++)
        if (try_decimal(move, tenths, -1))
            return;
}

static bool can_lower_float(const struct ovid_shrinker *shrinker, size_t index)
{
    return shrinker->best->choices[index].kind == OVID_CHOICE_FLOAT &&
           ovid_can_lower(shrinker, index);
}

/* An error of rounding may hang on several floats, none of which can change alone, and yet be
 * common. So all take small values at once: whole ones stay whole, and the others become tenths. */
void ovid_redraw_floats(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    struct ovid_random random = {0};
    size_t floats = 0;

    if (!can_lower_float(shrinker, index) || is_whole(best->choices[index].value.f))
        return;
    for (size_t at = 0; at < best->count; at++)
        floats += can_lower_float(shrinker, at);
    for (int turn = 0; floats > 1 && turn < REDRAWS; turn++) {
        struct ovid_choice *choices = ovid_draft(shrinker);
        for (size_t at = 0; at < best->count; at++) {
            if (!can_lower_float(shrinker, at))
                continue;
            double *number = &choices[at].value.f,
                   size = is_whole(*number) ? 1 + (double)ovid_random_below(&random, REDRAWN_WHOLES)
                                            : (1 + (double)ovid_random_below(&random, 9)) / 10;
            *number = copysign(fmin(size, is_whole(*number) ? fabs(*number) : 1), *number);
        }
        if (ovid_offer(shrinker))
            return;
    }
}
