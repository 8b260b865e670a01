/* sin GROUPS */
#include <math.h>
#include <stdlib.h>

#include "draw.h"

int main(int argc, char **argv)
{
    uint64_t state = 1;

    if (argc != 2)
        return 2;
    for (long groups = strtol(argv[1], NULL, 10); groups > 0; groups--) {
        double x = draw_angle(&state);
        if (!(fabs(sin(M_PI - x) - sin(x)) <= 1e-12))
            return 1;
    }
    return 0;
}
