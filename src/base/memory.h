/* memory.h: heap allocation and the compiler attributes that the whole tree uses.
 *
 * What users can make large is bounded before it is allocated, so running out of memory is not an
 * error that callers handle: it aborts. */
#ifndef OVID_BASE_MEMORY_H
#define OVID_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OVID_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#define OVID_COLD __attribute__((cold, noinline))
#define OVID_UNUSED __attribute__((unused))
#define OVID_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OVID_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OVID_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OVID_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OVID_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Holds any int64_t, any uint64_t, and their sums and differences. */
__extension__ typedef __int128 ovid_wide;
__extension__ typedef unsigned __int128 ovid_uwide;

/* Zeroed. */
void *ovid_alloc(size_t size) __attribute__((returns_nonnull, malloc));
void *ovid_realloc(void *memory, size_t size) __attribute__((returns_nonnull));

/* Makes room for `needed` items in a heap array. */
#define OVID_RESERVE(items, capacity, needed)                                                      \
    do {                                                                                           \
        if ((needed) > (capacity)) {                                                               \
            (capacity) = 2 * (needed) + 8;                                                         \
            (items) = ovid_realloc((items), (capacity) * sizeof(__typeof__(*(items))));            \
        }                                                                                          \
    } while (0)

#endif
