/* qsort LONGEST GROUPS */
#include <stdlib.h>
#include <string.h>

#include "../subjects/subject.h"
#include "draw.h"

int main(int argc, char **argv)
{
    static int xs[LONGEST_LIST], shuffled[LONGEST_LIST];
    uint64_t state = 1;
    size_t longest = argc == 3 ? strtoul(argv[1], NULL, 10) : SIZE_MAX;

    if (longest > LONGEST_LIST)
        return 2;
    for (long groups = strtol(argv[2], NULL, 10); groups > 0; groups--) {
        size_t count = draw_lists(&state, longest, xs, shuffled);
        sort_ints(xs, count);
        sort_ints(shuffled, count);
        if (memcmp(xs, shuffled, count * sizeof *xs) != 0)
            return 1;
    }
    return 0;
}
