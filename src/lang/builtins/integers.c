/* The functions of Python's `math` that work on ints. */
#include <math.h>

#include "lang/builtins/builtin.h"
#include "lang/operators.h"

static uint64_t size_of(struct ovid_value integer)
{
    return ovid_as_wide(integer) < 0 ? 0 - integer.u : integer.u;
}

/* By Euclid's extended algorithm; -1 if there is none. */
static ovid_wide modular_inverse(ovid_wide number, ovid_wide modulus)
{
    ovid_wide rest[] = {modulus, number}, factor[] = {0, 1};
    int larger = 0;

    for (; rest[!larger]; larger = !larger) {
        factor[larger] -= rest[larger] / rest[!larger] * factor[!larger];
        rest[larger] %= rest[!larger];
    }
    return rest[larger] == 1 ? (factor[larger] + modulus) % modulus : -1;
}

static OVID_BUILTIN(power)
{
    if (!ovid_is_set(args[2]))
        return ovid_binary(ev, OVID_POWER, args[0], args[1]);
    ovid_wide modulus = size_of(args[2]);
    if (!ovid_is_integer(args[0]) || !ovid_is_integer(args[1]) || modulus == 0)
        return ovid_error(ev, "`pow` with a modulus takes ints, and the modulus cannot be 0");

    ovid_wide base = (ovid_as_wide(args[0]) % modulus + modulus) % modulus, result = 1 % modulus;
    if (ovid_as_wide(args[1]) < 0 && (base = modular_inverse(base, modulus)) < 0)
        return ovid_error(ev, "%s has no inverse modulo %s", ovid_show(ev, args[0]),
                          ovid_show(ev, args[2]));
    for (uint64_t exponent = size_of(args[1]); exponent; exponent >>= 1) {
        if (exponent & 1)
            result = (ovid_wide)((ovid_uwide)result * base % modulus);
        base = (ovid_wide)((ovid_uwide)base * base % modulus);
    }
    return ovid_binary(ev, OVID_MODULO, ovid_integer(result), args[2]);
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
        uint64_t size = size_of(args[0].items[i]), divisor = common_divisor((uint64_t)result, size);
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

const struct ovid_builtin ovid_integer_builtins[] = {
    {"pow", "base:n exp:n mod:i?", power, {0}, 0},
    {"gcd", "ints:a*", gcd_or_lcm, {false}, 0},
    {"lcm", "ints:a*", gcd_or_lcm, {true}, 0},
    {"factorial", "n:i", count_ways, {FACTORIAL}, 0},
    {"perm", "n:i k:i?", count_ways, {PERMUTATIONS}, 0},
    {"comb", "n:i k:i", count_ways, {COMBINATIONS}, 0},
    {"isqrt", "n:i", integer_root, {0}, 0},
    {0},
};
