#include "lang/draws/bias.h"

#include <float.h>
#include <math.h>

enum mood { PLAIN, MIXED, ROUND, REPEATING, EXTREME, NARROW, MOODS };
enum way { SPREAD, EDGE, SMALL, MAGNITUDE, POWER, REPEAT, NEIGHBOUR, POOL };

void ovid_chooser_start(struct ovid_chooser *chooser, uint64_t source_key)
{
    static const uint8_t moods[16] = {PLAIN, PLAIN,     PLAIN,   PLAIN, PLAIN, PLAIN,
                                      MIXED, MIXED,     MIXED,   MIXED, MIXED, ROUND,
                                      ROUND, REPEATING, EXTREME, NARROW};

    chooser->stream = (struct ovid_stream){.random = {source_key}};
    chooser->mood = moods[source_key >> 60];
    chooser->salt = source_key;
    chooser->strata.count = 0;
    chooser->at = chooser->depth = chooser->tree_depth = 0;
    if (chooser->record)
        chooser->record->count = 0;
}

static enum way draw_way(const struct ovid_chooser *chooser, uint64_t bits)
{
    static const uint8_t ways[MOODS][16] = {
        [MIXED] = {EDGE, SMALL, MAGNITUDE, POWER, REPEAT, NEIGHBOUR},
        [ROUND] = {SMALL, SMALL, SMALL, SMALL, SMALL, SMALL, SMALL, SMALL, SMALL, SMALL, SMALL,
                   SMALL, SMALL, SMALL, SMALL, SMALL},
        [REPEATING] = {REPEAT, REPEAT, REPEAT, REPEAT, REPEAT, REPEAT, NEIGHBOUR, NEIGHBOUR,
                       NEIGHBOUR, NEIGHBOUR, NEIGHBOUR, NEIGHBOUR},
        [EXTREME] = {EDGE, EDGE, EDGE, EDGE, EDGE, EDGE, MAGNITUDE, MAGNITUDE, MAGNITUDE, MAGNITUDE,
                     MAGNITUDE, MAGNITUDE, MAGNITUDE, POWER, POWER, POWER},
        [NARROW] = {POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL, POOL,
                    POOL, POOL, POOL},
    };

    return ways[chooser->mood][bits & 15];
}

/* The stream of one of the group's two to five favourite values. */
static struct ovid_random pool_stream(const struct ovid_chooser *chooser, uint64_t bits)
{
    return (struct ovid_random){
        ovid_hash_word(chooser->salt, ((bits >> 32) * (2 + (chooser->salt & 3))) >> 32)};
}

static ovid_wide spread_integer(uint64_t bits, ovid_wide low, ovid_wide high)
{
    ovid_uwide count = (ovid_uwide)(high - low) + 1;

    return low + (ovid_wide)((ovid_uwide)bits * (uint64_t)count >> 64) + (count >> 64 ? bits : 0);
}

static ovid_wide power_of_ten(unsigned exponent)
{
    ovid_wide power = 1;

    while (exponent--)
        power *= 10;
    return power;
}

static ovid_wide leaning_integer(struct ovid_chooser *chooser, enum way way, uint64_t bits,
                                 ovid_wide low, ovid_wide high)
{
    struct ovid_stream *stream = &chooser->stream;
    ovid_wide origin = low > 0 ? low : high < 0 ? high : 0;
    /* By arithmetic: a branch on a random bit is mispredicted half of the time. */
    bool down = (origin == high) | ((origin != low) & (bits >> 4 & 1));
    int64_t sign = 1 - 2 * down;
    uint64_t reach = (uint64_t[]){(uint64_t)(high - origin), (uint64_t)(origin - low)}[down],
             dice = bits >> 32;
    unsigned width = 64 - (unsigned)__builtin_clzll(reach | 1),
             step = (unsigned)(bits >> 8 & 0xFFFF);

    if ((way == REPEAT || way == NEIGHBOUR) && stream->integer_count) {
        ovid_wide earlier = chooser->integers[dice * stream->integer_count >> 32];
        int steps[] = {1, -1, 1, -1, 2, -2, (int)(step % 7) + 3, -(int)(step % 7) - 3};
        return way == NEIGHBOUR                   ? earlier + steps[bits >> 5 & 7]
               : step % 8 == 0 && -earlier >= low ? -earlier
                                                  : earlier;
    }
    switch (way) {
    case EDGE:
        return (ovid_wide[]){
            low, high, low, high, origin, origin + sign, low + 1, high - 1}[dice & 7];
    case SMALL:
        return origin +
               sign * (ovid_wide)(dice * (OVID_MIN(reach, 2U << (chooser->salt & 3)) + 1) >> 32);
    case MAGNITUDE:
        return origin +
               sign * (ovid_wide)(ovid_random_bits(&stream->random) >> (63 - (step * width >> 16)));
    case POWER: {
        ovid_wide power = dice & 12 ? (ovid_wide)1 << (step * (width + 1) >> 16)
                                    : power_of_ten(step * (width * 3 / 10 + 1) >> 16);
        return sign * power + (int[]){-1, 0, 0, 1}[dice & 3];
    }
    case POOL: {
        struct ovid_random pool = pool_stream(chooser, bits);
        return spread_integer(ovid_random_bits(&pool), low, high);
    }
    default: return high + 1;
    }
}

ovid_wide ovid_draw_integer(struct ovid_chooser *chooser, ovid_wide low, ovid_wide high)
{
    struct ovid_stream *stream = &chooser->stream;
    ovid_wide value = high + 1;

    /* Nearly all of int64_t is huge, so an even spread over it would never meet a usual number. */
    bool whole = low == INT64_MIN || high == INT64_MAX;
    if (chooser->mood != PLAIN || whole) {
        uint64_t bits = ovid_random_bits(&stream->random);
        enum way way = draw_way(chooser, bits);
        if (way == SPREAD && whole && (bits & 0x60))
            way = MAGNITUDE;
        if (way != SPREAD)
            value = leaning_integer(chooser, way, bits, low, high);
    }
    if (value < low || value > high)
        value = spread_integer(ovid_random_bits(&stream->random), low, high);
    if (stream->integer_count < OVID_HISTORY)
        chooser->integers[stream->integer_count++] = (int64_t)value;
    return value;
}

/* Flattened, so that all that depends on the bounds alone is worked out once. */
__attribute__((flatten)) void ovid_draw_integers(struct ovid_chooser *restrict chooser, int64_t low,
                                                 int64_t high, struct ovid_value *restrict items,
                                                 int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        items[i] = ovid_int((int64_t)ovid_draw_integer(chooser, low, high));
}

double ovid_draw_uniform(struct ovid_random *random, double low, double high)
{
    double share = ovid_random_unit(random), value = low * (1 - share) + high * share;

    return value < low ? low : value > high ? high : value;
}

/* Equally likely in each binade between the bounds, from `floor` up. */
static double magnitude(struct ovid_random *random, double least, double most, double floor)
{
    struct ovid_value low = ovid_float(fmax(least, fmin(floor, most))), high = ovid_float(most);

    low.u += ovid_random_below(random, high.u - low.u + 1);
    return low.f;
}

/* A multiple of a half, a quarter, a tenth or the like: near zero, or anywhere in the range. */
static double round_float(struct ovid_chooser *chooser, uint64_t bits, double low, double high)
{
    static const double parts[] = {1, 1, 2, 2, 4, 8, 10, 10};
    uint64_t style = chooser->mood == ROUND ? chooser->salt : bits >> 8;
    double part = parts[style & 7], origin = fmin(fmax(0, low), high);

    while ((high - low) * part < 2 && part < 1e15)
        part *= style & 8 ? 2 : 10;
    if ((style & 48) || high - low > 1e15) {
        low = fmax(low, origin - 5);
        high = fmin(high, origin + 5);
    }
    return rint(ovid_draw_uniform(&chooser->stream.random, low, high) * part) / part + 0.0;
}

static double leaning_float(struct ovid_chooser *chooser, enum way way, uint64_t bits, double low,
                            double high)
{
    struct ovid_stream *stream = &chooser->stream;
    double sign = high <= 0 || (low < 0 && (bits & 16)) ? -1 : 1;
    double most = fabs(sign > 0 ? high : low), least = fmax(0, sign > 0 ? low : -high) + 0.0;
    uint64_t dice = bits >> 32;

    if ((way == REPEAT || way == NEIGHBOUR) && stream->float_count) {
        double earlier = chooser->floats[dice * stream->float_count >> 32];
        if (way == REPEAT)
            return (bits & 0x700) == 0 && -earlier >= low ? -earlier : earlier;
        double side = bits & 32 ? 1 : -1;
        return bits & 64      ? nextafter(earlier, side * INFINITY)
               : bits & 0x300 ? earlier * (1 + side * magnitude(&stream->random, 1e-15, 1e-3, 0))
                              : earlier + side;
    }
    switch (way) {
    case EDGE:
        if ((dice & 15) < 2)
            return dice & 1 ? nextafter(low, high) : nextafter(high, low);
        return (double[]){low,
                          high,
                          low,
                          high,
                          0,
                          0,
                          0,
                          sign * 0.0,
                          sign,
                          sign,
                          sign * DBL_MIN,
                          sign * DBL_TRUE_MIN,
                          sign * DBL_EPSILON,
                          low / 2 + high / 2}[(dice & 15) - 2];
    case SMALL: return round_float(chooser, bits, low, high);
    case MAGNITUDE:
        return sign * magnitude(&stream->random, least, most,
                                bits & 32 ? DBL_TRUE_MIN : fmin(most, 1) * 1e-17);
    case POWER: {
        double size =
            magnitude(&stream->random, least, fmin(most, fmax(least, bits & 32 ? DBL_MAX : 0x1p65)),
                      fmin(most, 1) * 1e-6);
        double power = dice & 4 ? exp2(floor(log2(size))) : pow(10, floor(log10(size)));
        return sign * (dice & 3 ? power : nextafter(power, dice & 8 ? 0 : INFINITY));
    }
    case POOL: {
        struct ovid_random pool = pool_stream(chooser, bits);
        return high - low > DBL_MAX ? ovid_draw_uniform(&pool, -1e3, 1e3)
                                    : ovid_draw_uniform(&pool, low, high);
    }
    default: return NAN;
    }
}

/* An even spread up to the largest double would stay above 1e300, so the distance from zero, or
 * from the bound that is nearest to it, is spread over the magnitudes. */
static double unbounded_float(struct ovid_random *random, double low, double high)
{
    uint64_t bits = ovid_random_bits(random);
    double origin = fmin(fmax(0, low), high);
    double end = origin == high || (origin != low && (bits & 4)) ? low : high,
           reach = fabs(end - origin);
    double size =
        bits & 1 ? magnitude(random, 0, reach, 0) : magnitude(random, 0, fmin(reach, 1e7), 1e-4);

    return fmin(fmax(origin + copysign(size, end), low), high);
}

double ovid_draw_float(struct ovid_chooser *chooser, double low, double high)
{
    struct ovid_stream *stream = &chooser->stream;
    double value = NAN;

    if (chooser->mood != PLAIN) {
        uint64_t bits = ovid_random_bits(&stream->random);
        enum way way = draw_way(chooser, bits);
        if (way != SPREAD)
            value = leaning_float(chooser, way, bits, low, high);
    }
    if (value >= low && value <= high) {
        value = low == 0 ? fabs(value) : value;
    } else if (low == -DBL_MAX || high == DBL_MAX) {
        value = unbounded_float(&stream->random, low, high);
    } else {
        value = ovid_draw_uniform(&stream->random, low, high);
    }
    if (stream->float_count < OVID_HISTORY)
        chooser->floats[stream->float_count++] = value;
    return value;
}

uint32_t ovid_draw_index(struct ovid_chooser *chooser, uint32_t count)
{
    uint64_t bits = ovid_random_bits(&chooser->stream.random);

    /* Few favourites make a tiny alphabet, which all the group's texts share. */
    if (count > 3 &&
        (chooser->mood == NARROW || chooser->mood == REPEATING || chooser->mood == ROUND)) {
        struct ovid_random pool = pool_stream(chooser, chooser->mood == NARROW ? bits : bits >> 1);
        bits = ovid_random_bits(&pool);
    }
    return (uint32_t)((bits >> 32) * count >> 32);
}

uint32_t ovid_choose_index(struct ovid_chooser *chooser, uint32_t count)
{
    return (uint32_t)ovid_choose(chooser, OVID_CHOICE_INDEX,
                                 ovid_int(ovid_draw_index(chooser, count)), ovid_int(0),
                                 ovid_int(count - 1))
        .i;
}

uint32_t ovid_choose_length(struct ovid_chooser *chooser, uint32_t least, uint32_t most)
{
    struct ovid_stream *stream = &chooser->stream;
    uint64_t bits = ovid_random_bits(&stream->random), room = most - least, way = bits & 15;

    /* Short lists are favoured, but few relations can change one of under two items. */
    uint64_t skipped = way < 3 && least < 2 && most > 3 ? 2 - least : 0;
    if (way < 3)
        room = OVID_MIN(room - skipped, way == 0 ? 2 : 7);
    else if (way == 3 && (bits & 16))
        room = OVID_MIN(room, 1);
    uint32_t length = least + (uint32_t)(skipped + ((bits >> 32) * (room + 1) >> 32));
    if (way == 4 || way == 5)
        length = most;
    else if (way == 6 && stream->last_length >= OVID_MAX(least, 1) && stream->last_length <= most)
        length = stream->last_length;
    stream->last_length = length;
    return (uint32_t)ovid_choose(chooser, OVID_CHOICE_LIST, ovid_int(length), ovid_int(least),
                                 ovid_int(most))
        .i;
}
