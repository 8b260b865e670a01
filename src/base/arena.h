/* arena.h: memory for data that dies together. A zeroed arena is empty and ready. */
#ifndef OVID_BASE_ARENA_H
#define OVID_BASE_ARENA_H

#include <stdarg.h>

#include "base/memory.h"

struct ovid_arena {
    char *next, *end;
    struct ovid_arena_block *blocks;
    size_t size; /* bytes held from the heap */
};

void *ovid_arena_grow(struct ovid_arena *arena, size_t size) __attribute__((returns_nonnull));

/* Uninitialised and aligned for any type. */
static inline void *ovid_arena_alloc(struct ovid_arena *arena, size_t size)
{
    size = (size + 15) & ~(size_t)15;
    if (OVID_UNLIKELY(size >= (uintptr_t)arena->end - (uintptr_t)arena->next))
        return ovid_arena_grow(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *ovid_arena_zeroed(struct ovid_arena *arena, size_t size) __attribute__((returns_nonnull));

/* The copy is followed by a NUL. */
char *ovid_arena_copy(struct ovid_arena *arena, const void *data, size_t size);
char *ovid_arena_printf(struct ovid_arena *arena, const char *format, ...) OVID_PRINTF(2, 3);

/* Returns an array with room for item number `count`. Arrays built only by this call double at
 * powers of two, so they need no capacity field. */
void *ovid_arena_extend(struct ovid_arena *arena, void *items, size_t count, size_t item_size);

#define OVID_NEW(arena, type, count) ((type *)ovid_arena_zeroed((arena), sizeof(type) * (count)))
#define OVID_APPEND(arena, items, count, item)                                                     \
    do {                                                                                           \
        __typeof__(*(items)) appended_ = (item);                                                   \
        (items) = ovid_arena_extend((arena), (items), (count), sizeof(__typeof__(appended_)));     \
        (items)[(count)++] = appended_;                                                            \
    } while (0)

/* Frees the contents but keeps a block, so that a loop of small jobs never calls malloc. */
void ovid_arena_reset(struct ovid_arena *arena);
void ovid_arena_free(struct ovid_arena *arena);

#endif
