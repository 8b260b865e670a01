/* The functions of Python's `math` that work on floats. They follow IEEE 754 and raise nothing. */
#include <math.h>

#include "lang/arrays.h"
#include "lang/builtins/builtin.h"
#include "lang/operators.h"

static OVID_BUILTIN(unary)
{
    return ovid_float(call->builtin->unary(ovid_as_double(args[0])));
}

static OVID_BUILTIN(binary)
{
    return ovid_float(call->builtin->binary(ovid_as_double(args[0]), ovid_as_double(args[1])));
}

static double degrees(double x)
{
    return x * (180 / M_PI);
}

static double radians(double x)
{
    return x * (M_PI / 180);
}

static double ulp(double x)
{
    double size = fabs(x), next = nextafter(size, INFINITY);

    return isinf(size) ? size : isinf(next) ? size - nextafter(size, 0) : next - size;
}

static double log_gamma(double x)
{
    int sign;

    return lgamma_r(x, &sign);
}

/* An int where one can hold it. */
static OVID_BUILTIN(whole)
{
    if (args[0].type != OVID_FLOAT)
        return ovid_integer(ovid_as_wide(args[0]));
    double number = call->builtin->unary(args[0].f);
    return number >= -0x1p63 && number < 0x1p64 ? ovid_integer((ovid_wide)number)
                                                : ovid_float(number);
}

static OVID_BUILTIN(absolute)
{
    if (args[0].type == OVID_ARRAY)
        return ovid_array_magnitudes(ev, args[0].array);
    if (args[0].type == OVID_FLOAT)
        return ovid_float(fabs(args[0].f));
    return ovid_unary(ev, ovid_as_wide(args[0]) < 0 ? OVID_SUBTRACT : OVID_ADD, args[0]);
}

static OVID_BUILTIN(classify)
{
    int kind = fpclassify(ovid_as_double(args[0])), wanted = call->builtin->variant;

    return ovid_bool(wanted == FP_NORMAL ? kind != FP_NAN && kind != FP_INFINITE : kind == wanted);
}

static OVID_BUILTIN(logarithm)
{
    double natural = log(ovid_as_double(args[0]));

    return ovid_float(ovid_is_set(args[1]) ? natural / log(ovid_as_double(args[1])) : natural);
}

static struct ovid_value pair(struct ovid_evaluator *ev, struct ovid_value first,
                              struct ovid_value second)
{
    struct ovid_value list = ovid_list(NULL, 0);

    return ovid_push(ev, &list, first) && ovid_push(ev, &list, second) ? list : ovid_unset();
}

static OVID_BUILTIN(divmod)
{
    return pair(ev, ovid_binary(ev, OVID_FLOOR_DIVIDE, args[0], args[1]),
                ovid_binary(ev, OVID_MODULO, args[0], args[1]));
}

static OVID_BUILTIN(split_exponent)
{
    int exponent = 0;
    double fraction = frexp(ovid_as_double(args[0]), &exponent);

    return pair(ev, ovid_float(fraction), ovid_int(exponent));
}

static OVID_BUILTIN(split_fraction)
{
    double integral, fraction = modf(ovid_as_double(args[0]), &integral);

    return pair(ev, ovid_float(fraction), ovid_float(integral));
}

static OVID_BUILTIN(scale)
{
    return ovid_float(
        scalbln(ovid_as_double(args[0]), (long)OVID_MIN(ovid_as_wide(args[1]), INT32_MAX)));
}

static OVID_BUILTIN(is_close)
{
    double a = ovid_as_double(args[0]), b = ovid_as_double(args[1]);
    double relative = ovid_as_double(ovid_or(args[2], ovid_float(1e-9))),
           least = ovid_as_double(ovid_or(args[3], ovid_float(0)));

    ev->saw_nan |= isunordered(a, b);
    return ovid_bool(a == b || (isfinite(a) && isfinite(b) &&
                                fabs(a - b) <= fmax(relative * fmax(fabs(a), fabs(b)), least)));
}

#define UNARY(name, function)                                                                      \
    {                                                                                              \
        name, "x:n", unary, {.unary = (function)}, 0                                               \
    }
#define BINARY(name)                                                                               \
    {                                                                                              \
#name, "x:n y:n", binary, {.binary = (name) }, 0                                           \
    }

const struct ovid_builtin ovid_math_builtins[] = {
    UNARY("acos", acos),
    UNARY("acosh", acosh),
    UNARY("asin", asin),
    UNARY("asinh", asinh),
    UNARY("atan", atan),
    UNARY("atanh", atanh),
    UNARY("cbrt", cbrt),
    UNARY("cos", cos),
    UNARY("cosh", cosh),
    UNARY("degrees", degrees),
    UNARY("erf", erf),
    UNARY("erfc", erfc),
    UNARY("exp", exp),
    UNARY("exp2", exp2),
    UNARY("expm1", expm1),
    UNARY("fabs", fabs),
    UNARY("gamma", tgamma),
    UNARY("lgamma", log_gamma),
    UNARY("log10", log10),
    UNARY("log1p", log1p),
    UNARY("log2", log2),
    UNARY("radians", radians),
    UNARY("sin", sin),
    UNARY("sinh", sinh),
    UNARY("sqrt", sqrt),
    UNARY("tan", tan),
    UNARY("tanh", tanh),
    UNARY("ulp", ulp),
    BINARY(atan2),
    BINARY(copysign),
    BINARY(fmod),
    BINARY(nextafter),
    BINARY(remainder),
    {"floor", "x:n", whole, {.unary = floor}, 0},
    {"ceil", "x:n", whole, {.unary = ceil}, 0},
    {"trunc", "x:n", whole, {.unary = trunc}, 0},
    {"abs", "x:m", absolute, {0}, 0},
    {"isfinite", "x:n", classify, {FP_NORMAL}, 0},
    {"isinf", "x:n", classify, {FP_INFINITE}, 0},
    {"isnan", "x:n", classify, {FP_NAN}, 0},
    {"log", "x:n base:n?", logarithm, {0}, 0},
    {"divmod", "a:n b:n", divmod, {0}, 0},
    {"frexp", "x:n", split_exponent, {0}, 0},
    {"modf", "x:n", split_fraction, {0}, 0},
    {"ldexp", "x:n i:i", scale, {0}, 0},
    {"isclose", "a:n b:n rel_tol:n= abs_tol:n=", is_close, {0}, 0},
    {0},
};
