/* Random outputs whose distributions are known. Runs with one `stream` share their random numbers;
 * runs with different streams are independent. */
#include <math.h>
#include <stdint.h>
#include <string.h>

double sample(const char *family, double shift, double scale, int stream, int seed);
int64_t huge_sample(const char *family, double scale, int stream, int seed);

static double uniform(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;

    bits = (bits ^ (bits >> 33)) * 0xFF51AFD7ED558CCDU;
    bits = (bits ^ (bits >> 33)) * 0xC4CEB9FE1A85EC53U;
    return ((double)((bits ^ (bits >> 33)) >> 12) + 0.5) * 0x1p-52;
}

static double normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(uniform(state)));

    return radius * cos(2 * acos(-1) * uniform(state));
}

static double student(uint64_t *state, int freedom)
{
    double squares = 0;

    for (int i = 0; i < freedom; i++)
        squares += pow(normal(state), 2);
    return normal(state) * sqrt((freedom - 2) / squares);
}

static double poisson(uint64_t *state, double mean)
{
    double product = uniform(state);
    int count = 0;

    while (product > exp(-mean)) {
        product *= uniform(state);
        count++;
    }
    return count;
}

static double one_in(uint64_t *state, double times)
{
    return ((uniform(state) < 1 / times) * times - 1) / sqrt(times - 1);
}

/* With mean 0 and, but for the constant, variance 1. */
static double standard(const char *family, uint64_t *state)
{
#define IS(name) (strcmp(family, name) == 0)
    return IS("normal")        ? normal(state)
           : IS("exponential") ? -log(uniform(state)) - 1
           : IS("lognormal")   ? (exp(normal(state)) - exp(0.5)) / sqrt(exp(2) - exp(1))
           : IS("student3")    ? student(state, 3)
           : IS("student5")    ? student(state, 5)
           : IS("laplace")     ? copysign(log(uniform(state)), normal(state)) / sqrt(2)
           : IS("uniform")     ? (uniform(state) - 0.5) * sqrt(12)
           : IS("coin")        ? one_in(state, 2)
           : IS("rare20")      ? one_in(state, 20)
           : IS("rare200")     ? one_in(state, 200)
           : IS("rare2000")    ? one_in(state, 2000)
           : IS("constant")    ? 0
                               : NAN;
}

double sample(const char *family, double shift, double scale, int stream, int seed)
{
    uint64_t state = ((uint64_t)stream << 32 | (uint32_t)seed) * 0xD6E8FEB86659FD93U;

    if (!IS("poisson"))
        return shift + scale * standard(family, &state);
    /* Counts of mean 4; a scale above 1 varies the rate, which widens them and keeps their mean. */
    double swing = 2 * sqrt(scale * scale - 1);
    return shift - 4 + poisson(&state, uniform(&state) < 0.5 ? 4 - swing : 4 + swing);
}

int64_t huge_sample(const char *family, double scale, int stream, int seed)
{
    return 10000000000000000 +
           llround(sample(family, 0, scale, stream, seed) * (IS("poisson") ? 1 : 10));
}
