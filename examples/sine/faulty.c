#include <math.h>

/* Taylor's series, which needs an angle in [-pi, pi] to converge in this many terms. */
double series_sin(double x)
{
    const double pi = 3.14159265358979323846;

    x = fmod(x, 2 * pi);
    if (x > pi) /* The bug: fmod keeps the sign, so x may also lie below -pi. */
        x -= 2 * pi;

    double term = x, sum = x;
    for (int n = 3; n <= 27; n += 2) {
        term *= -x * x / (n * (n - 1));
        sum += term;
    }
    return sum;
}
