/* Summaries of a time series: a list of values, with a list of times or else their positions. */
#include <math.h>

#include "lang/builtins/builtin.h"
#include "lang/tolerance.h"
#include "value/compare.h"

static double value_at(struct ovid_value values, uint32_t i)
{
    return ovid_as_double(values.items[i]);
}

static struct ovid_value time_at(struct ovid_value times, uint32_t i)
{
    return ovid_is_set(times) ? times.items[i] : ovid_int(i);
}

static double time_between(struct ovid_value times, uint32_t i)
{
    return ovid_as_double(time_at(times, i)) - ovid_as_double(time_at(times, i - 1));
}

enum { FILLED = 1, ORDERED = 2 };

static bool is_series(struct ovid_evaluator *ev, const struct ovid_node *call,
                      struct ovid_value values, struct ovid_value times, int needs)
{
    if (!ovid_all_numbers(ev, call, values, false) || !ovid_all_numbers(ev, call, times, false))
        return false;
    if ((needs & FILLED) && !values.size)
        return ovid_is_set(ovid_error(ev, "`%s` needs at least one value", call->builtin->name));
    if (ovid_is_set(times) && times.size != values.size)
        return ovid_is_set(
            ovid_error(ev, "there are %u values but %u times", values.size, times.size));
    for (uint32_t i = 1; (needs & ORDERED) && i < times.size; i++)
        if (!(time_between(times, i) >= 0))
            return ovid_is_set(
                ovid_error(ev, "time %u is before the one that it follows, or NaN", i));
    return true;
}

enum { VALUE, TIME };

static OVID_BUILTIN(peak)
{
    bool when = call->builtin->variant == TIME;
    struct ovid_value times = when ? args[1] : ovid_unset();
    uint32_t best = 0;

    if (!is_series(ev, call, args[0], times, FILLED | ORDERED))
        return ovid_unset();
    if (ovid_holds_nan(args[0]))
        return ovid_float(NAN);
    for (uint32_t i = 1; i < args[0].size; i++)
        if (ovid_order(args[0].items[i], args[0].items[best]) == OVID_ABOVE)
            best = i;
    return when ? time_at(times, best) : args[0].items[best];
}

static OVID_BUILTIN(first_crossing)
{
    struct ovid_value values = args[0], level = args[1], times = args[2];

    if (!is_series(ev, call, values, times, ORDERED))
        return ovid_unset();
    if (ovid_holds_nan(values) || ovid_holds_nan(level))
        return ovid_float(NAN);
    for (uint32_t i = 0; i < values.size; i++) {
        enum ovid_order side = ovid_order(values.items[i], level);
        if (side != OVID_LEVEL && side == ovid_order(values.items[0], level))
            continue;
        if (side == OVID_LEVEL || !ovid_truth(args[3]))
            return time_at(times, i);
        double past = (value_at(values, i) - ovid_as_double(level)) /
                      (value_at(values, i) - value_at(values, i - 1));
        return ovid_float(ovid_as_double(time_at(times, i)) - past * time_between(times, i));
    }
    return ovid_none();
}

static OVID_BUILTIN(plateau)
{
    struct ovid_value values = args[0];
    double tolerance = ovid_as_double(args[1]);

    if (!is_series(ev, call, values, args[2], FILLED | ORDERED))
        return ovid_unset();
    if (!(tolerance >= 0))
        return ovid_error(ev, "a tolerance is a number from 0 up, not %s", ovid_show(ev, args[1]));
    if (ovid_holds_nan(values))
        return ovid_float(NAN);
    uint32_t last = values.size - 1, first = last;
    while (first && fabs(ovid_difference(values.items[first - 1], values.items[last])) <= tolerance)
        first--;
    return time_at(args[2], first);
}

static OVID_BUILTIN(area)
{
    long double twice = 0;

    if (!is_series(ev, call, args[0], args[1], ORDERED))
        return ovid_unset();
    for (uint32_t i = 1; i < args[0].size; i++)
        twice += ((long double)value_at(args[0], i - 1) + value_at(args[0], i)) *
                 time_between(args[1], i);
    return ovid_float(ovid_holds_nan(args[0]) ? NAN : (double)(twice / 2));
}

static double window_of(const struct ovid_value *args, uint32_t i)
{
    return floor(ovid_as_double(time_at(args[2], i)) / ovid_as_double(args[1]));
}

static OVID_BUILTIN(window_means)
{
    double needed = 0;

    if (!is_series(ev, call, args[0], args[2], 0))
        return ovid_unset();
    if (!(ovid_as_double(args[1]) > 0))
        return ovid_error(ev, "a width is a number above 0, not %s", ovid_show(ev, args[1]));
    for (uint32_t i = 0; i < args[0].size; i++) {
        if (!(window_of(args, i) >= 0))
            return ovid_error(ev, "times start from 0, but one is %s",
                              ovid_show(ev, time_at(args[2], i)));
        needed = fmax(needed, window_of(args, i) + 1);
    }
    uint32_t count = (uint32_t)fmin(needed, OVID_MAX_ITEMS + 1);
    struct ovid_value *means = ovid_new_items(ev, count);
    if (!means)
        return ovid_unset();

    struct window {
        double sum;
        uint32_t size;
    } *windows = OVID_NEW(&ev->arena, struct window, count);
    for (uint32_t i = 0; i < args[0].size; i++) {
        struct window *window = &windows[(uint32_t)window_of(args, i)];
        window->sum += value_at(args[0], i);
        window->size++;
    }
    for (uint32_t i = 0; i < count; i++)
        means[i] = windows[i].size ? ovid_float(windows[i].sum / windows[i].size) : ovid_none();
    return ovid_list(means, count);
}

const struct ovid_builtin ovid_series_builtins[] = {
    {"peak", "xs:s", peak, {VALUE}, 0},
    {"peak_time", "xs:s times:s?", peak, {TIME}, 0},
    {"first_crossing", "xs:s level:n times:s? interpolate:a=", first_crossing, {0}, 0},
    {"plateau", "xs:s tolerance:n times:s?", plateau, {0}, 0},
    {"area", "xs:s times:s?", area, {0}, 0},
    {"window_means", "xs:s width:n times:s?", window_means, {0}, 0},
    {0},
};
