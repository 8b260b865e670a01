/* array.h: numbers of one type in a block with a shape. An image is an array of rows of pixels.
 *
 * An array equals the nested lists with the same numbers. Its value's `size` is its first side. */
#ifndef OVID_VALUE_ARRAY_H
#define OVID_VALUE_ARRAY_H

#include "value/value.h"

/* In the order of OVID_ELEMENT_NAMES. */
enum ovid_element {
    OVID_BOOL8,
    OVID_UINT8,
    OVID_UINT16,
    OVID_UINT32,
    OVID_UINT64,
    OVID_INT8,
    OVID_INT16,
    OVID_INT32,
    OVID_INT64,
    OVID_FLOAT32,
    OVID_FLOAT64,
    OVID_ELEMENTS,
};
#define OVID_ELEMENT_NAMES "bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float32 float64"

enum { OVID_MAX_RANK = 8, OVID_MAX_ARRAY = 1 << 28 /* bytes */ };

struct ovid_array {
    void *data; /* the last index runs fastest; written only by whoever makes the array */
    struct ovid_value origin; /* the path of the file that it was made from, or unset */
    uint32_t shape[OVID_MAX_RANK];
    uint32_t count;
    uint8_t element, rank;

    /* Packed only for its size. It must mean what a shorter list would mean, so `+` joins it. */
    bool is_list;
};

static inline struct ovid_value ovid_array_value(const struct ovid_array *array)
{
    return (struct ovid_value){.type = OVID_ARRAY, .size = array->shape[0], .array = array};
}

static inline bool ovid_is_array(struct ovid_value value)
{
    return value.type == OVID_ARRAY && !value.array->is_list;
}

static inline bool ovid_has_items(struct ovid_value value)
{
    return value.type == OVID_LIST || value.type == OVID_ARRAY;
}

static inline bool ovid_is_real(enum ovid_element element)
{
    return element >= OVID_FLOAT32;
}

size_t ovid_element_size(enum ovid_element element);
struct ovid_value ovid_element_name(enum ovid_element element);

static inline size_t ovid_array_bytes(const struct ovid_array *array)
{
    return array->count * ovid_element_size(array->element);
}

/* Whether the element type and the shape make sense and are within the limits. Sets `count`. */
bool ovid_array_measure(struct ovid_array *array);

/* Like `model`, with room for its elements. NULL unless it can be measured. */
struct ovid_array *ovid_array_new(struct ovid_arena *arena, struct ovid_array model);
struct ovid_array *ovid_array_copy(struct ovid_arena *arena, const struct ovid_array *array);

bool ovid_same_shape(const struct ovid_array *a, const struct ovid_array *b);

/* Grey or with up to four channels, of 8 or 16 bits. */
bool ovid_is_image(const struct ovid_array *array);

struct ovid_value ovid_array_get(const struct ovid_array *array, size_t index);

/* False if the element type cannot hold the number. Only floats are rounded. */
bool ovid_array_set(struct ovid_array *array, size_t index, struct ovid_value number);

/* Storing rounds to the nearest number that the element type has. */
void ovid_array_load(const struct ovid_array *array, size_t start, size_t count, double *into);
void ovid_array_store(struct ovid_array *array, size_t start, size_t count, const double *from);

/* An item of a list, or of an array. A row shares the array's storage and is described in `row`. */
struct ovid_value ovid_item(struct ovid_value sequence, uint32_t index, struct ovid_array *row);

/* The same, for as long as `arena` lasts. */
struct ovid_value ovid_item_in(struct ovid_arena *arena, struct ovid_value sequence,
                               uint32_t index);

/* A deep copy with nested lists for arrays, but for one that is too large for a list. */
struct ovid_value ovid_unpack(struct ovid_arena *arena, struct ovid_value value);

/* The items of a list, or all elements of an array. */
static inline uint32_t ovid_flat_count(struct ovid_value value)
{
    return value.type == OVID_ARRAY ? value.array->count : value.size;
}

static inline struct ovid_value ovid_flat(struct ovid_value value, uint32_t index)
{
    return value.type == OVID_ARRAY ? ovid_array_get(value.array, index) : value.items[index];
}

#endif
