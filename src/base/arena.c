#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

enum { FIRST_BLOCK = 4096, LARGEST_KEPT_BLOCK = 4 << 20, FIRST_ITEMS = 4 };

struct ovid_arena_block {
    struct ovid_arena_block *older;
    size_t size;
    alignas(16) char data[];
};

static void use_block(struct ovid_arena *arena, struct ovid_arena_block *block)
{
    block->older = arena->blocks;
    arena->blocks = block;
    arena->next = block->data;
    arena->end = block->data + block->size;
    arena->size += block->size;
}

void *ovid_arena_grow(struct ovid_arena *arena, size_t size)
{
    size_t room = size + OVID_MIN(arena->size + FIRST_BLOCK, (size_t)LARGEST_KEPT_BLOCK / 2);
    struct ovid_arena_block *block = ovid_realloc(NULL, sizeof *block + room);

    block->size = room;
    use_block(arena, block);
    arena->next += size;
    return block->data;
}

void *ovid_arena_zeroed(struct ovid_arena *arena, size_t size)
{
    return memset(ovid_arena_alloc(arena, size), 0, size);
}

char *ovid_arena_copy(struct ovid_arena *arena, const void *data, size_t size)
{
    char *copy = ovid_arena_alloc(arena, size + 1);

    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *ovid_arena_printf(struct ovid_arena *arena, const char *format, ...)
{
    struct ovid_buffer text = {0};
    va_list args;

    va_start(args, format);
    ovid_buffer_vprintf(&text, format, args);
    va_end(args);
    char *copy = ovid_arena_copy(arena, text.data, text.size);
    ovid_buffer_free(&text);
    return copy;
}

void *ovid_arena_extend(struct ovid_arena *arena, void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return ovid_arena_alloc(arena, FIRST_ITEMS * item_size);
    if (count < FIRST_ITEMS || (count & (count - 1)))
        return items;
    return memcpy(ovid_arena_alloc(arena, 2 * count * item_size), items, count * item_size);
}

void ovid_arena_reset(struct ovid_arena *arena)
{
    struct ovid_arena_block *newest = arena->blocks;

    if (!newest || newest->size > LARGEST_KEPT_BLOCK) {
        ovid_arena_free(arena);
    } else if (newest->older) {
        arena->blocks = newest->older;
        ovid_arena_free(arena);
        use_block(arena, newest);
    } else {
        arena->next = newest->data;
    }
}

void ovid_arena_free(struct ovid_arena *arena)
{
    while (arena->blocks) {
        struct ovid_arena_block *block = arena->blocks;
        arena->blocks = block->older;
        free(block);
    }
    *arena = (struct ovid_arena){0};
}
