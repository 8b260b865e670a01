/* Searches for the simplest whole number that fails. */
#include <math.h>

#include "engine/shrink/move.h"

enum { SCANNED = 32, LEAST_WITH_BITS = 256 };

static ovid_wide whole_of(struct ovid_value value)
{
    return value.type == OVID_FLOAT ? (ovid_wide)value.f : ovid_as_wide(value);
}

static int direction(const struct ovid_move *move)
{
    return whole_of(move->choice.value) < whole_of(move->origin) ? -1 : 1;
}

static ovid_wide distance(const struct ovid_move *move)
{
    return direction(move) * (whole_of(move->choice.value) - whole_of(move->origin));
}

static bool try_distance(struct ovid_move *move, ovid_wide wanted)
{
    return wanted >= 0 && ovid_try_whole(move, whole_of(move->origin) + direction(move) * wanted);
}

/* Most thresholds are small, so the search squares its way up, then halves the ratio that is left,
 * and only then the difference. */
static ovid_wide between(ovid_wide passes, ovid_wide fails)
{
    if (passes < 2)
        return passes + 1;
    if (fails <= 4 * passes)
        return passes + (fails - passes) / 2;
    return (ovid_wide)fmin((double)passes * (double)passes, sqrt((double)passes * (double)fails));
}

/* Goes down by a multiple of `stride`, if it can go down by one. */
static bool descend(struct ovid_move *move, ovid_wide stride)
{
    if (!try_distance(move, distance(move) - stride))
        return false;
    ovid_wide rest = distance(move) % stride, passes = -1, fails = distance(move) / stride;
    while (fails - passes > 1) {
        ovid_wide middle = between(passes, fails);
        *(try_distance(move, rest + middle * stride) ? &fails : &passes) = middle;
    }
    return true;
}

void ovid_lower_whole(struct ovid_move *move)
{
    if (move->tie >= OVID_TRANSLATION) {
        descend(move, 1);
        return;
    }
    if (ovid_try_whole(move, whole_of(move->origin) + 1))
        return;
    ovid_try_whole(move, -whole_of(move->choice.value));
    /* A number that can go down by neither 1 nor 2 nor half is most likely at its threshold. */
    while (!try_distance(move, 1) && !descend(move, 1) && !descend(move, 2) &&
           try_distance(move, distance(move) / 2))
        continue;
    if (whole_of(move->choice.value) > 0 && ovid_try_whole(move, 1 - whole_of(move->choice.value)))
        descend(move, 1);
}

static bool clear_bits(struct ovid_move *move)
{
    bool gained = false;

    for (int bit = 64; distance(move) > LEAST_WITH_BITS && bit >= 0; bit--)
        gained |= (distance(move) >> bit & 1) &&
                  try_distance(move, distance(move) - ((ovid_wide)1 << bit));
    return gained;
}

static bool drop_first_digits(struct ovid_move *move)
{
    for (ovid_wide power = 100; power < distance(move); power *= 100)
        if (try_distance(move, distance(move) % power))
            return true;
    return false;
}

/* A search by halves misses what fails only here and there: on flags, remainders or hashes. */
void ovid_scan_whole(struct ovid_move *move)
{
    static const int periods[] = {3,  4,  5,  6,  7,   8,   9,   10,   11,   12,
                                  16, 24, 60, 64, 100, 200, 256, 1000, 1024, 4096};

    /* If the next number fails as well, this one is a threshold, with nothing to find below it. */
    if (distance(move) < 3 || clear_bits(move) || drop_first_digits(move) ||
        ovid_fails_with(move, whole_of(move->choice.value) + direction(move)))
        return;
    for (int step = 2; step <= SCANNED; step++)
        if (try_distance(move, step))
            return;
    for (size_t i = 0; i < OVID_COUNT(periods) && !descend(move, periods[i]); i++)
        continue;
}
