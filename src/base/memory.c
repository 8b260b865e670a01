#include "base/memory.h"

#include <stdlib.h>

static void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

void *ovid_alloc(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *ovid_realloc(void *memory, size_t size)
{
    return checked(realloc(memory, size ? size : 1));
}
