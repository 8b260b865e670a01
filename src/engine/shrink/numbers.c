/* Passes that bring numbers nearer zero, alone or together with those that they are tied to. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/shrink/shrinker.h"
#include "value/compare.h"
#include "value/number.h"

enum { NEIGHBOURS = 6, SCANNED = 16, SCANNED_IF_FEW = 128, FEW_CHOICES = 16 };

enum tie { NO_TIE, SAME_VALUE, SAME_DIFFERENCE, SAME_SUM };

struct move {
    struct ovid_shrinker *shrinker;
    size_t index, partner;
    enum tie tie;
};

static const struct ovid_choice *leader(const struct move *move)
{
    return &move->shrinker->best->choices[move->index];
}

static bool in_bounds(const struct ovid_choice *choice, struct ovid_value value)
{
    return ovid_order(value, choice->low) != OVID_BELOW &&
           ovid_order(value, choice->high) != OVID_ABOVE;
}

static bool is_twin(const struct ovid_choice *a, const struct ovid_choice *b)
{
    return a->kind == b->kind && (a->kind != OVID_CHOICE_INDEX || ovid_equal(a->high, b->high)) &&
           ovid_equal(a->value, b->value);
}

/* An int wraps around its range, as it would in a subject that overflows. */
static void shift_partner(struct ovid_choice *partner, struct ovid_value from, struct ovid_value to,
                          int sign)
{
    if (partner->kind == OVID_CHOICE_FLOAT) {
        double moved = partner->value.f + sign * (to.f - from.f);
        partner->value.f = isfinite(moved) ? moved : partner->value.f;
        return;
    }
    ovid_wide low = ovid_as_wide(partner->low), width = ovid_as_wide(partner->high) - low + 1;
    ovid_wide offset =
        (ovid_as_wide(partner->value) + sign * (ovid_as_wide(to) - ovid_as_wide(from)) - low) %
        width;
    partner->value = ovid_integer(low + (offset < 0 ? offset + width : offset));
}

static bool try_value(const struct move *move, struct ovid_value value)
{
    struct ovid_shrinker *shrinker = move->shrinker;
    const struct ovid_record *best = shrinker->best;
    struct ovid_choice wanted = *leader(move);

    wanted.value = value;
    if (shrinker->out_of_time || !ovid_is_numeric(&wanted) ||
        (wanted.kind == OVID_CHOICE_FLOAT) != (value.type == OVID_FLOAT) ||
        !in_bounds(&wanted, value) || ovid_compare_choices(&wanted, 1, leader(move), 1) >= 0)
        return false;
    struct ovid_choice *choices = ovid_draft(shrinker);
    for (size_t at = move->index + 1; move->tie == SAME_VALUE && at < best->count; at++)
        if (is_twin(leader(move), &best->choices[at]))
            choices[at].value = value;
    if (move->tie > SAME_VALUE && move->partner < best->count &&
        choices[move->partner].kind == wanted.kind)
        shift_partner(&choices[move->partner], leader(move)->value, value,
                      move->tie == SAME_SUM ? -1 : 1);
    choices[move->index].value = value;
    return ovid_offer(shrinker);
}

/* Whole floats are searched like ints. */
static bool try_whole(const struct move *move, ovid_wide number)
{
    if (move->index >= move->shrinker->best->count || !ovid_wide_fits(number))
        return false;
    return try_value(move, leader(move)->kind == OVID_CHOICE_FLOAT ? ovid_float((double)number)
                                                                   : ovid_integer(number));
}

static bool try_float(const struct move *move, double number)
{
    return move->index < move->shrinker->best->count && try_value(move, ovid_float(number));
}

/* `number` fails and `origin` does not. Most thresholds are small, so the search grows from below.
 */
static void search_whole(const struct move *move, ovid_wide origin, ovid_wide number)
{
    if (number < 0 && try_whole(move, -number))
        number = -number;
    int sign = number < origin ? -1 : 1;
    ovid_wide passes = 0, fails = sign * (number - origin);

    /* A number that can go down by neither 1 nor 2 nor half is most likely at its threshold. */
    if (fails > 1 && try_whole(move, origin + sign))
        return;
    if (try_whole(move, origin + sign * (fails / 2)))
        fails /= 2;
    else if (try_whole(move, origin + sign * (fails - 1)))
        fails -= 1;
    else if (fails > 2 && try_whole(move, origin + sign * (fails - 2)))
        fails -= 2;
    else
        passes = fails;
    for (ovid_wide probe = 2; probe < fails && passes < probe; probe *= OVID_MIN(probe, 256)) {
        if (try_whole(move, origin + sign * probe))
            fails = probe;
        else
            passes = probe;
    }
    while (fails - passes > 1) {
        ovid_wide middle = passes + (fails - passes) / 2;
        *(try_whole(move, origin + sign * middle) ? &fails : &passes) = middle;
    }
    if (origin == 0 && sign > 0)
        try_whole(move, 1 - fails);
}

static double decimal(double mantissa, int exponent)
{
    char text[64];

    snprintf(text, sizeof text, "%.0fe%d", mantissa, exponent);
    return strtod(text, NULL);
}

/* Tries the neighbours with few digits, fewest first; then lowers the digits that are left. */
static void round_off(const struct move *move, double number)
{
    struct ovid_decimal digits = ovid_decimal_of(number);
    double sign = copysign(1, number), kept = 0;

    for (int count = 1; count <= OVID_MIN(digits.count, 15); count++) {
        int exponent = digits.exponent - count + 1;
        kept = 10 * kept + (digits.digits[count - 1] - '0');
        if (count < digits.count && !try_float(move, decimal(sign * kept, exponent)) &&
            !try_float(move, decimal(sign * (kept + 1), exponent)))
            continue;
        for (double passes = 0; kept - passes > 1;) {
            double middle = floor((passes + kept) / 2);
            *(try_float(move, decimal(sign * middle, exponent)) ? &kept : &passes) = middle;
        }
        return;
    }
}

/* A tiny or a huge number goes to the power of ten nearest 1 that still fails. */
static void search_exponent(const struct move *move, double number)
{
    int passes = 0, fails = ovid_decimal_of(number).exponent;

    while (abs(fails - passes) > 1) {
        int middle = (passes + fails) / 2;
        *(try_float(move, decimal(copysign(1, number), middle)) ? &fails : &passes) = middle;
    }
}

static bool still_a_float(const struct move *move)
{
    return move->index < move->shrinker->best->count && leader(move)->kind == OVID_CHOICE_FLOAT;
}

static void lower_float(const struct move *move, double origin)
{
    double number = leader(move)->value.f;

    if (number < 0 && try_float(move, -number))
        number = -number;
    if (try_float(move, origin == 0 ? 1 : origin > 0 ? ceil(origin) : floor(origin)))
        return;
    if (fabs(number) < 0x1p53 && (number == trunc(number) || try_float(move, trunc(number)) ||
                                  try_float(move, trunc(number) + copysign(1, number)))) {
        if (still_a_float(move) && fabs(leader(move)->value.f) < 0x1p53)
            search_whole(move, (ovid_wide)origin, (ovid_wide)leader(move)->value.f);
        return;
    }
    search_exponent(move, number);
    if (still_a_float(move) && fabs(leader(move)->value.f) > 1)
        try_float(move, leader(move)->value.f - trunc(leader(move)->value.f));
    if (still_a_float(move))
        round_off(move, leader(move)->value.f);
    /* Some failures need a fraction that a small whole part shows as well. */
    if (still_a_float(move))
        try_float(move, copysign(0.5, number));
}

static void lower(const struct move *move)
{
    struct ovid_choice choice = *leader(move);
    struct ovid_value origin = ovid_choice_origin(&choice);

    if (!ovid_is_numeric(&choice) || try_value(move, origin) || ovid_equal(choice.value, origin))
        return;
    if (choice.kind == OVID_CHOICE_FLOAT)
        lower_float(move, origin.f);
    else
        search_whole(move, ovid_as_wide(origin), ovid_as_wide(choice.value));
}

void ovid_lower_number(struct ovid_shrinker *shrinker, size_t index)
{
    lower(&(struct move){shrinker, index, 0, NO_TIE});
}

void ovid_lower_duplicates(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    for (size_t at = index + 1; ovid_is_numeric(&best->choices[index]) && at < best->count; at++) {
        if (is_twin(&best->choices[index], &best->choices[at])) {
            lower(&(struct move){shrinker, index, 0, SAME_VALUE});
            return;
        }
    }
}

void ovid_lower_pairs(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    enum ovid_choice_kind kind = best->choices[index].kind;

    for (size_t at = index + 1, met = 0;
         kind <= OVID_CHOICE_FLOAT && met < NEIGHBOURS && at < best->count; at++) {
        if (best->choices[at].kind != kind)
            continue;
        met++;
        for (enum tie tie = SAME_DIFFERENCE; tie <= SAME_SUM && at < best->count; tie++)
            lower(&(struct move){shrinker, index, at, tie});
    }
}

/* Searches by halves miss what fails only here and there, so the simplest values are tried in turn.
 */
void ovid_scan_number_range(struct ovid_shrinker *shrinker, size_t index)
{
    struct move move = {shrinker, index, 0, NO_TIE};
    struct ovid_value origin = ovid_choice_origin(leader(&move));

    if (!ovid_is_numeric(leader(&move)) || fabs(ovid_as_double(origin)) > 0x1p64)
        return;
    ovid_wide start = origin.type == OVID_FLOAT ? (ovid_wide)origin.f : ovid_as_wide(origin);
    for (int step = 1; step <= (shrinker->best->count <= FEW_CHOICES ? SCANNED_IF_FEW : SCANNED);
         step++)
        if (try_whole(&move, start + step) || try_whole(&move, start - step))
            return;
}
