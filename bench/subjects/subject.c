#include "subject.h"

#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    int x = *(const int *)a, y = *(const int *)b;

    return (x > y) - (x < y);
}

void sort_ints(int *xs, size_t n)
{
    qsort(xs, n, sizeof *xs, compare);
}
