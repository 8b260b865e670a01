/* sort LONGEST GROUPS */
#include <string.h>

#include "draw.h"
#include "spawn_sort.h"

int main(int argc, char **argv)
{
    static int xs[LONGEST_LIST], shuffled[LONGEST_LIST];
    static char out[TEXT_SIZE], follow_up[TEXT_SIZE];
    uint64_t state = 1;
    size_t longest = argc == 3 ? strtoul(argv[1], NULL, 10) : SIZE_MAX;

    if (longest > LONGEST_LIST)
        return 2;
    for (long groups = strtol(argv[2], NULL, 10); groups > 0; groups--) {
        size_t count = draw_lists(&state, longest, xs, shuffled), size = spawn_sort(xs, count, out);
        if (spawn_sort(shuffled, count, follow_up) != size || memcmp(out, follow_up, size) != 0)
            return 1;
    }
    return 0;
}
