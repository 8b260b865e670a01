#include "lang/operators.h"

#include <math.h>

#include "lang/arrays.h"
#include "lang/bulk.h"
#include "lang/format.h"

static const char *symbol_of(enum ovid_operator op)
{
    static const char *const symbols[] = OVID_OPERATOR_SYMBOLS;

    return symbols[op];
}

static double float_modulo(double a, double b)
{
    double rest = fmod(a, b);

    if (rest == 0)
        return copysign(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* floor(a / b) would disagree with the remainder where the quotient rounds up to a whole. */
static double float_floor_divide(double a, double b)
{
    if (b == 0)
        return a / b;
    double rest = fmod(a, b), quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0)
        return copysign(0, a / b);
    return floor(quotient) + (quotient - floor(quotient) > 0.5);
}

double ovid_float_operation(enum ovid_operator op, double a, double b)
{
    switch (op) {
    case OVID_ADD: return a + b;
    case OVID_SUBTRACT: return a - b;
    case OVID_MULTIPLY: return a * b;
    case OVID_DIVIDE: return a / b;
    case OVID_FLOOR_DIVIDE: return float_floor_divide(a, b);
    case OVID_MODULO: return float_modulo(a, b);
    default: return pow(a, b);
    }
}

/* Rounds once, even where the operands are too long for doubles. */
static double exact_quotient(ovid_wide a, ovid_wide b)
{
    uint64_t top = (uint64_t)(a < 0 ? -a : a), bottom = (uint64_t)(b < 0 ? -b : b);

    if (!top || (top | bottom) >> 53 == 0)
        return (double)a / (double)b;
    int shift = 64 + __builtin_clzll(top);
    ovid_uwide scaled = (ovid_uwide)top << shift;
    double size = ldexp((double)(scaled / bottom | (scaled % bottom != 0)), -shift);
    return (a < 0) != (b < 0) ? -size : size;
}

static struct ovid_value integer_power(struct ovid_evaluator *ev, ovid_wide base,
                                       ovid_wide exponent)
{
    ovid_wide power = 1;

    if (exponent < 0)
        return ovid_float(pow((double)base, (double)exponent));
    if (base >= -1 && base <= 1 && exponent > 2)
        exponent = 2 - (exponent & 1);
    for (; exponent > 0; exponent--)
        if (__builtin_mul_overflow(power, base, &power) || !ovid_wide_fits(power))
            return ovid_overflow(ev);
    return ovid_integer(power);
}

static struct ovid_value integer_division(struct ovid_evaluator *ev, enum ovid_operator op,
                                          ovid_wide a, ovid_wide b)
{
    if (b == 0) {
        ovid_error(ev, "an int is divided by zero");
        return ovid_advise(ev,
                           "rule it out with `assume`; a float divided by zero gives inf or nan");
    }
    if (op == OVID_DIVIDE)
        return ovid_float(exact_quotient(a, b));
    ovid_wide quotient =
        a > INT64_MIN && a <= INT64_MAX && b <= INT64_MAX ? (int64_t)a / (int64_t)b : a / b;
    quotient -= quotient * b != a && (a < 0) != (b < 0);
    return ovid_checked_integer(ev, op == OVID_MODULO ? a - quotient * b : quotient);
}

static struct ovid_value integer_operation(struct ovid_evaluator *ev, enum ovid_operator op,
                                           ovid_wide a, ovid_wide b)
{
    switch (op) {
    case OVID_ADD: return ovid_checked_integer(ev, a + b);
    case OVID_SUBTRACT: return ovid_checked_integer(ev, a - b);
    case OVID_POWER: return integer_power(ev, a, b);
    case OVID_BIT_AND: return ovid_checked_integer(ev, a & b);
    case OVID_BIT_OR: return ovid_checked_integer(ev, a | b);
    case OVID_BIT_XOR: return ovid_checked_integer(ev, a ^ b);
    case OVID_SHIFT_LEFT:
    case OVID_SHIFT_RIGHT:
        if (b < 0)
            return ovid_error(ev, "a shift cannot be negative");
        if (op == OVID_SHIFT_RIGHT)
            return ovid_integer(a >> OVID_MIN(b, 65));
        return integer_operation(ev, OVID_MULTIPLY, a, (ovid_wide)1 << OVID_MIN(b, 65));
    case OVID_MULTIPLY:
        return __builtin_mul_overflow(a, b, &a) ? ovid_overflow(ev) : ovid_checked_integer(ev, a);
    default: return integer_division(ev, op, a, b);
    }
}

static bool is_sequence(struct ovid_value value)
{
    return value.type == OVID_LIST || ovid_is_string(value);
}

/* `times` copies of `a`, and then `b`. */
static struct ovid_value concatenate(struct ovid_evaluator *ev, struct ovid_value a,
                                     ovid_wide times, struct ovid_value b)
{
    size_t unit = a.type == OVID_LIST ? sizeof a : 1;
    ovid_wide size = a.size * times + b.size;
    char *data = NULL;

    if (a.type == OVID_LIST)
        data = (char *)ovid_new_items(ev, size);
    else if (ovid_text_fits(ev, size))
        data = ovid_arena_alloc(&ev->arena, (size_t)size);
    if (!data)
        return ovid_unset();
    struct ovid_value result = {.type = a.type, .size = (uint32_t)size, .text = data};
    for (; a.size && times > 0; times--)
        data = mempcpy(data, a.text, a.size * unit);
    if (b.size)
        memcpy(data, b.text, b.size * unit);
    return ovid_bounded(ev, result);
}

OVID_COLD static struct ovid_value mismatch(struct ovid_evaluator *ev, enum ovid_operator op,
                                            struct ovid_value a, struct ovid_value b)
{
    ovid_error(ev, "`%s` does not work on %s and %s: %s and %s", symbol_of(op), ovid_type_name(a),
               ovid_type_name(b), ovid_show(ev, a), ovid_show(ev, b));
    if (op == OVID_BIT_XOR && ovid_is_number(a))
        return ovid_advise(ev, "for a power, write `**`");
    if (a.type == OVID_TEXT || b.type == OVID_TEXT)
        return ovid_advise(
            ev, "`float(text)` and `numbers(text)` read numbers from text; f\"{x}\" writes one");
    if (a.type == OVID_LIST || b.type == OVID_LIST)
        return ovid_advise(ev, "to change each item, write [v %s k for v in xs]", symbol_of(op));
    return ovid_unset();
}

struct ovid_value ovid_binary(struct ovid_evaluator *ev, enum ovid_operator op, struct ovid_value a,
                              struct ovid_value b)
{
    if (ovid_is_integer(a) && ovid_is_integer(b)) {
        struct ovid_value result = integer_operation(ev, op, ovid_as_wide(a), ovid_as_wide(b));
        return op >= OVID_BIT_AND && a.type == OVID_BOOL && b.type == OVID_BOOL
                   ? ovid_bool(result.i)
                   : result;
    }
    if (ovid_is_number(a) && ovid_is_number(b) && op <= OVID_POWER)
        return ovid_float(ovid_float_operation(op, ovid_as_double(a), ovid_as_double(b)));
    if (op == OVID_ADD && a.type == b.type && is_sequence(a))
        return concatenate(ev, a, 1, b);
    if (op == OVID_MULTIPLY && is_sequence(a) && ovid_is_integer(b))
        return concatenate(ev, a, OVID_MAX(ovid_as_wide(b), 0), ovid_none());
    if (op == OVID_MULTIPLY && is_sequence(b) && ovid_is_integer(a))
        return ovid_binary(ev, op, b, a);
    if (op == OVID_MODULO && a.type == OVID_TEXT && (b.type != OVID_ARRAY || ovid_is_array(b)))
        return ovid_format_percent(ev, a, b);
    if (a.type == OVID_ARRAY || b.type == OVID_ARRAY)
        return ovid_array_operation(ev, op, a, b);
    if (op == OVID_BIT_OR && a.type == OVID_DICT && b.type == OVID_DICT) {
        struct ovid_dict *merged = ovid_dict_clone(&ev->arena, a.dict);
        for (uint32_t i = 0; i < b.size; i++)
            ovid_dict_put(&ev->arena, merged, b.dict->keys[i], b.dict->values[i]);
        return ovid_bounded(ev, ovid_dict_value(merged));
    }
    return mismatch(ev, op, a, b);
}

struct ovid_value ovid_unary(struct ovid_evaluator *ev, enum ovid_operator op, struct ovid_value a)
{
    if (a.type == OVID_FLOAT && op != OVID_INVERT)
        return op == OVID_ADD ? a : ovid_float(-a.f);
    if (ovid_is_array(a) && op != OVID_INVERT)
        return op == OVID_ADD ? a : ovid_array_operation(ev, OVID_MULTIPLY, a, ovid_int(-1));
    if (!ovid_is_integer(a)) {
        ovid_error(ev, "`%s` does not work on %s: %s", symbol_of(op), ovid_type_name(a),
                   ovid_show(ev, a));
        return a.type == OVID_LIST
                   ? ovid_advise(ev, "to change each item, write [%sv for v in xs]", symbol_of(op))
                   : ovid_unset();
    }
    ovid_wide number = ovid_as_wide(a);
    return ovid_checked_integer(ev, op == OVID_ADD        ? number
                                    : op == OVID_SUBTRACT ? -number
                                                          : ~number);
}
