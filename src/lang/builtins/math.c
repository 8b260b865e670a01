/* Python's `math` and the usual statistics. Floats follow IEEE 754 and raise nothing. */
#include <math.h>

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

static OVID_BUILTIN(power)
{
    if (!ovid_is_set(args[2]))
        return ovid_binary(ev, OVID_POWER, args[0], args[1]);
    if (!ovid_is_integer(args[0]) || !ovid_is_integer(args[1]) || ovid_as_wide(args[1]) < 0 ||
        ovid_as_wide(args[2]) <= 0)
        return ovid_error(
            ev, "`pow` with a modulus takes ints: an exponent from 0 and a modulus from 1");

    ovid_uwide base = ovid_binary(ev, OVID_MODULO, args[0], args[2]).u, result = 1 % args[2].u;
    for (uint64_t exponent = args[1].u; exponent; exponent >>= 1) {
        result = exponent & 1 ? result * base % args[2].u : result;
        base = base * base % args[2].u;
    }
    return ovid_integer((ovid_wide)result);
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

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static OVID_BUILTIN(gcd_or_lcm)
{
    bool multiple = call->builtin->variant;
    ovid_uwide result = multiple;

    if (!ovid_all_numbers(ev, call, args[0], true))
        return ovid_unset();
    for (uint32_t i = 0; i < args[0].size; i++) {
        uint64_t size = absolute(ev, &args[0].items[i], call).u,
                 divisor = common_divisor((uint64_t)result, size);
        result = multiple && divisor ? result / divisor * size : divisor;
        if (result > UINT64_MAX)
            return ovid_overflow(ev);
    }
    return ovid_integer((ovid_wide)result);
}

enum { FACTORIAL, PERMUTATIONS, COMBINATIONS };

static OVID_BUILTIN(count_ways)
{
    int variant = call->builtin->variant;
    ovid_wide n = ovid_as_wide(args[0]),
              k = variant == FACTORIAL ? n : ovid_as_wide(ovid_or(args[1], args[0]));
    ovid_uwide ways = k <= n;

    if (n < 0 || k < 0)
        return ovid_error(ev, "`%s` takes no negative number", call->builtin->name);
    for (ovid_wide i = 0; ways && i < (variant == COMBINATIONS ? OVID_MIN(k, n - k) : k); i++) {
        ways = ways * (n - i) / (variant == COMBINATIONS ? i + 1 : 1);
        if (ways > UINT64_MAX)
            return ovid_overflow(ev);
    }
    return ovid_integer((ovid_wide)ways);
}

static OVID_BUILTIN(integer_root)
{
    if (ovid_as_wide(args[0]) < 0)
        return ovid_error(ev, "`isqrt` takes no negative number");
    ovid_wide root = (ovid_wide)sqrt((double)args[0].u) + 1;
    while (root * root > args[0].u)
        root--;
    return ovid_integer(root);
}

static OVID_BUILTIN(product)
{
    struct ovid_value total = ovid_or(args[1], ovid_int(1));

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
    if (list.size < least)
        ovid_error(ev, "`%s` needs at least %s, not %s", call->builtin->name,
                   least == 1 ? "one number" : "two numbers", ovid_show(ev, list));
    return list.size >= least && ovid_all_numbers(ev, call, list, false);
}

enum { MEAN, VARIANCE, DEVIATION };

static OVID_BUILTIN(moment)
{
    struct ovid_value list = args[0];
    long double mean = 0, drift = 0, squares = 0;

    if (!is_sample(ev, call, list, call->builtin->variant == MEAN ? 1 : 2))
        return ovid_unset();
    for (uint32_t i = 0; i < list.size; i++)
        mean += ovid_as_double(list.items[i]);
    mean /= list.size;
    /* The second pass takes back the first one's rounding. */
    for (uint32_t i = 0; i < list.size; i++) {
        long double deviation = ovid_as_double(list.items[i]) - mean;
        drift += deviation;
        squares += deviation * deviation;
    }
    if (call->builtin->variant == MEAN)
        return ovid_float((double)(isfinite(mean) ? mean + drift / list.size : mean));
    long double variance = (squares - drift * drift / list.size) / (list.size - 1);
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
    return count % 2
               ? items[count / 2]
               : ovid_float(
                     (ovid_as_double(items[count / 2 - 1]) + ovid_as_double(items[count / 2])) / 2);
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
    {"abs", "x:n", absolute, {0}, 0},
    {"isfinite", "x:n", classify, {FP_NORMAL}, 0},
    {"isinf", "x:n", classify, {FP_INFINITE}, 0},
    {"isnan", "x:n", classify, {FP_NAN}, 0},
    {"log", "x:n base:n?", logarithm, {0}, 0},
    {"pow", "base:n exp:n mod:i?", power, {0}, 0},
    {"divmod", "a:n b:n", divmod, {0}, 0},
    {"frexp", "x:n", split_exponent, {0}, 0},
    {"modf", "x:n", split_fraction, {0}, 0},
    {"ldexp", "x:n i:i", scale, {0}, 0},
    {"isclose", "a:n b:n rel_tol:n= abs_tol:n=", is_close, {0}, 0},
    {"gcd", "ints:a*", gcd_or_lcm, {false}, 0},
    {"lcm", "ints:a*", gcd_or_lcm, {true}, 0},
    {"factorial", "n:i", count_ways, {FACTORIAL}, 0},
    {"perm", "n:i k:i?", count_ways, {PERMUTATIONS}, 0},
    {"comb", "n:i k:i", count_ways, {COMBINATIONS}, 0},
    {"isqrt", "n:i", integer_root, {0}, 0},
    {"prod", "xs:s start:a=", product, {0}, 0},
    {"fsum", "xs:s", fsum, {0}, 0},
    {"hypot", "sides:a*", distance, {false}, 0},
    {"dist", "p:s q:s", distance, {true}, 0},
    {"mean", "xs:s", moment, {MEAN}, 0},
    {"variance", "xs:s", moment, {VARIANCE}, 0},
    {"stdev", "xs:s", moment, {DEVIATION}, 0},
    {"median", "xs:s", median, {0}, 0},
    {0},
};
