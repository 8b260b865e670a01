#include "value/array.h"

#include <math.h>

#define EACH_WHOLE(DO)                                                                             \
    DO(OVID_UINT8, uint8_t, 0, UINT8_MAX)                                                          \
    DO(OVID_UINT16, uint16_t, 0, UINT16_MAX)                                                       \
    DO(OVID_UINT32, uint32_t, 0, UINT32_MAX)                                                       \
    DO(OVID_UINT64, uint64_t, 0, UINT64_MAX)                                                       \
    DO(OVID_INT8, int8_t, INT8_MIN, INT8_MAX)                                                      \
    DO(OVID_INT16, int16_t, INT16_MIN, INT16_MAX)                                                  \
    DO(OVID_INT32, int32_t, INT32_MIN, INT32_MAX)                                                  \
    DO(OVID_INT64, int64_t, INT64_MIN, INT64_MAX)
#define EACH_EXACT(DO) DO(OVID_BOOL8, uint8_t, 0, 1) EACH_WHOLE(DO)
#define EACH_REAL(DO) DO(OVID_FLOAT32, float, 0, 0) DO(OVID_FLOAT64, double, 0, 0)
#define AT(type, index) ((type *)array->data)[index]

size_t ovid_element_size(enum ovid_element element)
{
    static const uint8_t sizes[OVID_ELEMENTS] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};

    return sizes[element];
}

struct ovid_value ovid_element_name(enum ovid_element element)
{
    const char *name = OVID_ELEMENT_NAMES;

    for (unsigned i = 0; i < element; i++)
        name = strchr(name, ' ') + 1;
    return ovid_text(name, strcspn(name, " "));
}

bool ovid_array_measure(struct ovid_array *array)
{
    if (array->element >= OVID_ELEMENTS || !array->rank || array->rank > OVID_MAX_RANK)
        return false;
    /* An empty side must not excuse the others, whose rows can still be walked. */
    uint64_t bytes = ovid_element_size(array->element);
    array->count = 1;
    for (unsigned i = 0; i < array->rank && bytes <= OVID_MAX_ARRAY; i++) {
        bytes *= OVID_MAX(array->shape[i], 1);
        array->count *= array->shape[i];
    }
    return bytes <= OVID_MAX_ARRAY;
}

struct ovid_array *ovid_array_new(struct ovid_arena *arena, struct ovid_array model)
{
    if (!ovid_array_measure(&model))
        return NULL;
    model.data = ovid_arena_alloc(arena, ovid_array_bytes(&model));
    return memcpy(ovid_arena_alloc(arena, sizeof model), &model, sizeof model);
}

struct ovid_array *ovid_array_copy(struct ovid_arena *arena, const struct ovid_array *array)
{
    struct ovid_array *copy = memcpy(ovid_arena_alloc(arena, sizeof *copy), array, sizeof *copy);

    copy->data = ovid_arena_copy(arena, array->data, ovid_array_bytes(array));
    copy->origin = ovid_value_copy(arena, array->origin);
    return copy;
}

bool ovid_same_shape(const struct ovid_array *a, const struct ovid_array *b)
{
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

bool ovid_is_image(const struct ovid_array *array)
{
    return (array->element == OVID_UINT8 || array->element == OVID_UINT16) &&
           (array->rank == 2 || (array->rank == 3 && array->shape[2] <= 4));
}

struct ovid_value ovid_array_get(const struct ovid_array *array, size_t index)
{
#define GET(name, type, least, most)                                                               \
    case name: return ovid_integer(AT(type, index)); break;

    switch (array->element) {
        EACH_WHOLE(GET)
    case OVID_FLOAT32: return ovid_float(AT(float, index));
    case OVID_FLOAT64: return ovid_float(AT(double, index));
    default: return ovid_bool(AT(uint8_t, index));
    }
}

bool ovid_array_set(struct ovid_array *array, size_t index, struct ovid_value number)
{
#define SET_EXACT(name, type, least, most)                                                         \
    case name: AT(type, index) = (type)whole; return whole >= (least) && whole <= (most);

    double real = ovid_as_double(number);

    if (ovid_is_real(array->element)) {
        ovid_array_store(array, index, 1, &real);
        return isinf(real) || !isinf(ovid_array_get(array, index).f);
    }
    if (number.type == OVID_FLOAT && !(real == trunc(real) && fabs(real) < 0x1p65))
        return false;
    ovid_wide whole = number.type == OVID_FLOAT ? (ovid_wide)real : ovid_as_wide(number);
    switch (array->element) {
        EACH_EXACT(SET_EXACT)
    default: return false;
    }
}

void ovid_array_load(const struct ovid_array *array, size_t start, size_t count, double *into)
{
#define LOAD(name, type, least, most)                                                              \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            into[i] = (double)AT(type, start + i);                                                 \
        break;

    switch (array->element) {
        EACH_EXACT(LOAD)
        EACH_REAL(LOAD)
    default: break;
    }
}

void ovid_array_store(struct ovid_array *array, size_t start, size_t count, const double *from)
{
    void *data = array->data;

#define STORE_EXACT(name, type, least, most)                                                       \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            ((type *)data)[start + i] = from[i] >= (double)(most)   ? (most)                       \
                                        : from[i] > (double)(least) ? (type)rint(from[i])          \
                                                                    : (least);                     \
        break;
#define STORE_REAL(name, type, least, most)                                                        \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            ((type *)data)[start + i] = (type)from[i];                                             \
        break;

    switch (array->element) {
        EACH_EXACT(STORE_EXACT)
        EACH_REAL(STORE_REAL)
    default: break;
    }
}

struct ovid_value ovid_item(struct ovid_value sequence, uint32_t index, struct ovid_array *row)
{
    if (sequence.type == OVID_LIST)
        return sequence.items[index];
    const struct ovid_array *array = sequence.array;
    if (array->rank == 1)
        return ovid_array_get(array, index);
    *row = *array;
    row->count /= array->shape[0];
    memmove(row->shape, row->shape + 1, --row->rank * sizeof *row->shape);
    row->data = (char *)row->data + index * ovid_array_bytes(row);
    row->origin = ovid_unset();
    return ovid_array_value(row);
}

struct ovid_value ovid_item_in(struct ovid_arena *arena, struct ovid_value sequence, uint32_t index)
{
    if (sequence.type == OVID_LIST || sequence.array->rank == 1)
        return ovid_flat(sequence, index);
    return ovid_item(sequence, index, ovid_arena_alloc(arena, sizeof(struct ovid_array)));
}

struct ovid_value ovid_unpack(struct ovid_arena *arena, struct ovid_value value)
{
    if (value.type == OVID_DICT) {
        struct ovid_dict *dict = ovid_dict_new(arena);
        for (uint32_t i = 0; i < value.size; i++)
            ovid_dict_put(arena, dict, ovid_unpack(arena, value.dict->keys[i]),
                          ovid_unpack(arena, value.dict->values[i]));
        return ovid_dict_value(dict);
    }
    if (!ovid_has_items(value) || OVID_MAX(ovid_flat_count(value), value.size) > OVID_MAX_ITEMS)
        return ovid_value_copy(arena, value);
    struct ovid_value *items = ovid_items(arena, value.size);
    for (uint32_t i = 0; i < value.size; i++) {
        struct ovid_array row;
        items[i] = ovid_unpack(arena, ovid_item(value, i, &row));
    }
    return ovid_list(items, value.size);
}
