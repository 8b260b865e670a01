/* Sums, distances and the usual statistics of lists of numbers. */
#include <math.h>

#include "lang/builtins/builtin.h"
#include "lang/operators.h"
#include "value/array.h"

static OVID_BUILTIN(product)
{
    struct ovid_value total = ovid_or(args[1], ovid_int(1));
    bool whole = ovid_is_integer(total), zero = false;

    /* A zero anywhere makes the product fit, whatever comes before it. */
    for (uint32_t i = 0; i < args[0].size; i++) {
        whole &= ovid_is_integer(args[0].items[i]);
        zero |= !ovid_truth(args[0].items[i]);
    }
    if (whole && zero)
        return ovid_int(0);
    for (uint32_t i = 0; i < args[0].size && ovid_is_set(total); i++)
        total = ovid_binary(ev, OVID_MULTIPLY, total, args[0].items[i]);
    return total;
}

/* Keeps the sum as doubles that do not overlap, so that only the last step rounds (Shewchuk,
 * "Adaptive precision floating-point arithmetic"). */
static double exact_sum(struct ovid_value list)
{
    double parts[2100], naive = 0; /* they cannot outnumber the binades */
    size_t count = 0;

    for (uint32_t i = 0; i < list.size; i++) {
        double carry = ovid_as_double(list.items[i]);
        size_t kept = 0;
        naive += carry;
        for (size_t j = 0; j < count && isfinite(naive); j++) {
            double sum = carry + parts[j], share = sum - carry,
                   lost = (carry - (sum - share)) + (parts[j] - share);
            if (lost != 0)
                parts[kept++] = lost;
            carry = sum;
        }
        parts[kept] = carry;
        count = kept + 1;
    }
    double total = 0, lost = 0;
    while (count && lost == 0) {
        double sum = total + parts[--count];
        lost = parts[count] - (sum - total);
        total = sum;
    }
    /* What is left decides a tie. */
    if (count && (lost < 0) == (parts[count - 1] < 0) && (total + 2 * lost) - total == 2 * lost)
        total += 2 * lost;
    return isfinite(naive) ? total : naive;
}

static OVID_BUILTIN(fsum)
{
    return ovid_all_numbers(ev, call, args[0], false) ? ovid_float(exact_sum(args[0]))
                                                      : ovid_unset();
}

static OVID_BUILTIN(distance)
{
    bool between = call->builtin->variant;
    long double squares = 0;

    if (!ovid_all_numbers(ev, call, args[0], false) ||
        (between && !ovid_all_numbers(ev, call, args[1], false)))
        return ovid_unset();
    if (between && args[0].size != args[1].size)
        return ovid_error(ev, "the points have %u and %u coordinates", args[0].size, args[1].size);
    for (uint32_t i = 0; i < args[0].size; i++) {
        double side =
            ovid_as_double(args[0].items[i]) - (between ? ovid_as_double(args[1].items[i]) : 0);
        if (isinf(side))
            return ovid_float(INFINITY);
        squares += (long double)side * side;
    }
    return ovid_float((double)sqrtl(squares));
}

static bool is_sample(struct ovid_evaluator *ev, const struct ovid_node *call,
                      struct ovid_value list, uint32_t least)
{
    if (ovid_flat_count(list) < least)
        ovid_error(ev, "`%s` needs at least %s, not %s", call->builtin->name,
                   least == 1 ? "one number" : "two numbers", ovid_show(ev, list));
    return ovid_flat_count(list) >= least &&
           (list.type == OVID_ARRAY || ovid_all_numbers(ev, call, list, false));
}

enum { MEAN, VARIANCE, DEVIATION };

static OVID_BUILTIN(moment)
{
    struct ovid_value list = args[0];
    uint32_t count = ovid_flat_count(list);
    long double mean = 0, drift = 0, squares = 0;

    if (!is_sample(ev, call, list, call->builtin->variant == MEAN ? 1 : 2))
        return ovid_unset();
    for (uint32_t i = 0; i < count; i++)
        mean += ovid_as_long_double(ovid_flat(list, i));
    mean /= count;
    /* The second pass takes back the first one's rounding. */
    for (uint32_t i = 0; i < count; i++) {
        long double deviation = ovid_as_long_double(ovid_flat(list, i)) - mean;
        drift += deviation;
        squares += deviation * deviation;
    }
    if (call->builtin->variant == MEAN)
        return ovid_float((double)(isfinite(mean) ? mean + drift / count : mean));
    long double variance = (squares - drift * drift / count) / (count - 1);
    return ovid_float((double)(call->builtin->variant == VARIANCE ? variance : sqrtl(variance)));
}

static OVID_BUILTIN(median)
{
    uint32_t count = args[0].size;
    struct ovid_value *items =
        is_sample(ev, call, args[0], 1) ? ovid_sort(ev, args[0], NULL, false) : NULL;

    if (!items)
        return ovid_unset();
    if (isnan(ovid_as_double(items[count - 1])))
        return items[count - 1];
    if (count % 2)
        return items[count / 2];
    return ovid_float((double)((ovid_as_long_double(items[count / 2 - 1]) +
                                ovid_as_long_double(items[count / 2])) /
                               2));
}

const struct ovid_builtin ovid_statistics_builtins[] = {
    {"prod", "xs:s start:a=", product, {0}, 0},
    {"fsum", "xs:s", fsum, {0}, 0},
    {"hypot", "sides:a*", distance, {false}, 0},
    {"dist", "p:s q:s", distance, {true}, 0},
    {"mean", "xs:e", moment, {MEAN}, 0},
    {"variance", "xs:e", moment, {VARIANCE}, 0},
    {"stdev", "xs:e", moment, {DEVIATION}, 0},
    {"median", "xs:s", median, {0}, 0},
    {0},
};
