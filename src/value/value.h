/* value.h: the language's immutable values.
 *
 * A value is two words, passed by copy. Text, lists and dicts point into an arena and live as long
 * as it does; slices share their storage. */
#ifndef OVID_VALUE_VALUE_H
#define OVID_VALUE_VALUE_H

#include <string.h>

#include "base/arena.h"

enum ovid_type {
    OVID_UNSET, /* no value yet, an omitted argument, or a failed evaluation */
    OVID_NONE,
    OVID_BOOL,
    OVID_INT,
    OVID_UINT, /* an int above INT64_MAX */
    OVID_FLOAT,
    OVID_TEXT,
    OVID_BYTES,
    OVID_LIST,
    OVID_DICT,
    OVID_ARRAY,
    OVID_FUNCTION,
    OVID_HANDLE, /* the evaluator's own; no expression ever gives one to the user */
};

struct ovid_value {
    uint32_t type;
    uint32_t size; /* bytes of text, items of a list, entries of a dict, rows of an array */
    union {
        int64_t i; /* bools too */
        uint64_t u;
        double f;
        const char *text; /* no NUL after it */
        const struct ovid_value *items;
        const struct ovid_dict *dict;
        const struct ovid_array *array;
        const struct ovid_closure *closure;
        void *handle;
    };
};

/* Keeps the order of insertion. */
struct ovid_dict {
    struct ovid_value *keys, *values;
    uint32_t size;
    uint32_t mask;
    uint32_t *index; /* open addressing: position + 1, or 0. NULL while the dict is small */
};

enum {
    OVID_MAX_ITEMS = 1 << 24,
    OVID_MAX_TEXT = 1 << 28,
    OVID_MAX_DEPTH = 2000, /* of lists and dicts inside one another */
};

static inline struct ovid_value ovid_unset(void)
{
    return (struct ovid_value){.type = OVID_UNSET};
}

static inline struct ovid_value ovid_none(void)
{
    return (struct ovid_value){.type = OVID_NONE};
}

static inline struct ovid_value ovid_bool(bool truth)
{
    return (struct ovid_value){.type = OVID_BOOL, .i = truth};
}

static inline struct ovid_value ovid_int(int64_t number)
{
    return (struct ovid_value){.type = OVID_INT, .i = number};
}

static inline bool ovid_wide_fits(ovid_wide number)
{
    return number >= INT64_MIN && number <= UINT64_MAX;
}

/* `number` must fit. */
static inline struct ovid_value ovid_integer(ovid_wide number)
{
    return (struct ovid_value){.type = number > INT64_MAX ? OVID_UINT : OVID_INT,
                               .u = (uint64_t)number};
}

static inline struct ovid_value ovid_float(double number)
{
    return (struct ovid_value){.type = OVID_FLOAT, .f = number};
}

/* These three borrow their storage. */
static inline struct ovid_value ovid_text(const char *text, size_t size)
{
    return (struct ovid_value){.type = OVID_TEXT, .size = (uint32_t)size, .text = text};
}

static inline struct ovid_value ovid_string(const char *text)
{
    return ovid_text(text, strlen(text));
}

static inline struct ovid_value ovid_list(const struct ovid_value *items, size_t count)
{
    return (struct ovid_value){.type = OVID_LIST, .size = (uint32_t)count, .items = items};
}

static inline struct ovid_value ovid_text_copy(struct ovid_arena *arena, const char *text,
                                               size_t size)
{
    return ovid_text(ovid_arena_copy(arena, text, size), size);
}

static inline struct ovid_value *ovid_items(struct ovid_arena *arena, size_t count)
{
    return ovid_arena_alloc(arena, count * sizeof(struct ovid_value));
}

static inline bool ovid_is_set(struct ovid_value value)
{
    return value.type != OVID_UNSET;
}

static inline bool ovid_is_integer(struct ovid_value value)
{
    return value.type >= OVID_BOOL && value.type <= OVID_UINT;
}

static inline bool ovid_is_number(struct ovid_value value)
{
    return value.type >= OVID_BOOL && value.type <= OVID_FLOAT;
}

static inline bool ovid_is_string(struct ovid_value value)
{
    return value.type == OVID_TEXT || value.type == OVID_BYTES;
}

static inline ovid_wide ovid_as_wide(struct ovid_value integer)
{
    return integer.type == OVID_UINT ? (ovid_wide)integer.u : integer.i;
}

static inline double ovid_as_double(struct ovid_value number)
{
    if (number.type == OVID_FLOAT)
        return number.f;
    return number.type == OVID_UINT ? (double)number.u : (double)number.i;
}

/* Exact for every int, where a long double has 64 bits of precision or more. */
static inline long double ovid_as_long_double(struct ovid_value number)
{
    if (number.type == OVID_FLOAT)
        return number.f;
    return number.type == OVID_UINT ? (long double)number.u : (long double)number.i;
}

static inline const char *ovid_as_c_string(struct ovid_arena *arena, struct ovid_value text)
{
    return ovid_arena_copy(arena, text.text, text.size);
}

static inline bool ovid_truth(struct ovid_value value)
{
    if (ovid_is_integer(value))
        return value.i != 0;
    return value.type == OVID_FLOAT ? value.f != 0 : value.size != 0 || value.type == OVID_FUNCTION;
}

/* With its article: "an int", "text". */
const char *ovid_type_name(struct ovid_value value);

/* A deep copy. A function, which means nothing outside its evaluation, becomes None. */
struct ovid_value ovid_value_copy(struct ovid_arena *arena, struct ovid_value value);

struct ovid_dict *ovid_dict_new(struct ovid_arena *arena);
void ovid_dict_put(struct ovid_arena *arena, struct ovid_dict *dict, struct ovid_value key,
                   struct ovid_value value);
struct ovid_dict *ovid_dict_clone(struct ovid_arena *arena, const struct ovid_dict *dict);

/* NULL if the key is absent. */
const struct ovid_value *ovid_dict_find(const struct ovid_dict *dict, struct ovid_value key);

/* Borrows `name`. */
static inline void ovid_dict_set(struct ovid_arena *arena, struct ovid_dict *dict, const char *name,
                                 struct ovid_value value)
{
    ovid_dict_put(arena, dict, ovid_string(name), value);
}

/* The dict must not change afterwards. */
static inline struct ovid_value ovid_dict_value(const struct ovid_dict *dict)
{
    return (struct ovid_value){.type = OVID_DICT, .size = dict->size, .dict = dict};
}

#endif
