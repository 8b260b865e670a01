#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <stddef.h>

void sort_ints(int *xs, size_t n);

#endif
