#include "engine/shrink/order.h"

#include <math.h>

#include "value/compare.h"
#include "value/number.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Whole numbers are the easiest to read, then those with few digits. */
static int awkwardness(const struct ovid_choice *choice)
{
    double number = choice->value.f;

    if (number == ovid_choice_origin(choice).f)
        return 0;
    if (number == trunc(number) && fabs(number) < 0x1p53)
        return 1;
    struct ovid_decimal decimal = ovid_decimal_of(number);
    return decimal.count + (fabs(number) < 1 ? -decimal.exponent : 1);
}

static int compare_choice(const struct ovid_choice *a, const struct ovid_choice *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->kind > OVID_CHOICE_LIST || ovid_alike(a->value, b->value, OVID_IDENTICAL))
        return 0;
    if (a->kind == OVID_CHOICE_FLOAT) {
        int order = awkwardness(a) - awkwardness(b);
        order = order ? order : COMPARE(fabs(a->value.f), fabs(b->value.f));
        return order ? order : COMPARE(!!signbit(a->value.f), !!signbit(b->value.f));
    }
    /* 0, 1, -1, 2, -2 and so on. */
    ovid_wide x = ovid_as_wide(a->value), y = ovid_as_wide(b->value);
    return COMPARE(x > 0 ? 2 * x - 1 : -2 * x, y > 0 ? 2 * y - 1 : -2 * y);
}

int ovid_compare_choices(const struct ovid_choice *a, const struct ovid_choice *b, size_t count)
{
    int order = 0;

    for (size_t i = 0; !order && i < count; i++)
        order = compare_choice(&a[i], &b[i]);
    return order;
}

/* Spans do not count: a draw is no larger for being made in a function. */
static int64_t size_of(const struct ovid_record *record)
{
    int64_t size = 0;

    for (size_t i = 0; i < record->count; i++) {
        const struct ovid_choice *choice = &record->choices[i];
        size += choice->kind == OVID_CHOICE_LIST ? 1 + choice->value.i
                                                 : choice->kind != OVID_CHOICE_SPAN;
    }
    return size;
}

int ovid_compare_records(const struct ovid_record *a, const struct ovid_record *b)
{
    int64_t order = size_of(a) - size_of(b);

    order =
        order ? order : ovid_compare_choices(a->choices, b->choices, OVID_MIN(a->count, b->count));
    return order ? COMPARE(order, 0) : COMPARE(a->count, b->count);
}
