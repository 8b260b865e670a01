#include "subject/marshal.h"

#include "lang/access.h"
#include "value/array.h"

#include <errno.h>
#include <float.h>
#include <math.h>

OVID_COLD static bool refuse(struct ovid_evaluator *ev, const struct ovid_argument *argument,
                             const char *wanted, struct ovid_value value)
{
    ovid_error(ev, "the C parameter `%s` takes %s, not %s", argument->name, wanted,
               ovid_show(ev, value));
    if (value.type == OVID_FLOAT)
        ovid_advise(
            ev, "draw it with `integers`, divide with `//`, or convert it with `int` or `round`");
    ev->fault.place = ev->spec->names[argument->slot].place;
    return false;
}

static bool misfit(struct ovid_evaluator *ev)
{
    ovid_discard(ev, OVID_BY_OVERFLOW);
    return false;
}

#define STORE(c_type, number) (*(c_type *)into = (c_type)(number), true)

static bool store_real(struct ovid_evaluator *ev, const struct ovid_argument *argument,
                       struct ovid_value value, void *into)
{
    double number = ovid_as_double(value);

    if (!ovid_is_number(value))
        return refuse(ev, argument, "numbers", value);
    if (argument->type.size == sizeof(double))
        return STORE(double, number);
    if (argument->type.size != sizeof(float))
        return value.type == OVID_FLOAT ? STORE(long double, number)
                                        : STORE(long double, ovid_as_wide(value));
    return isinf((float)number) && isfinite(number) ? misfit(ev) : STORE(float, number);
}

struct range {
    ovid_wide least, most;
};

static struct range range_of(const struct ovid_c_type *type)
{
    uint64_t top = UINT64_MAX >> (64 - 8 * type->size);

    if (type->base == OVID_C_SIGNED)
        return (struct range){-(ovid_wide)(top / 2) - 1, top / 2};
    return (struct range){0, type->base == OVID_C_BOOL ? 1 : top};
}

void ovid_argument_prepare(struct ovid_argument *argument)
{
    const struct ovid_c_type *type = &argument->type;

    argument->plain = OVID_HANDLE; /* which no value is */
    argument->least = INT64_MIN;
    argument->most = INT64_MAX;
    if (type->pointers || (type->base == OVID_C_REAL && type->size != sizeof(double)))
        return;
    argument->plain = type->base == OVID_C_REAL ? OVID_FLOAT : OVID_INT;
    if (argument->plain == OVID_INT) {
        argument->least = (int64_t)range_of(type).least;
        argument->most = (int64_t)OVID_MIN(range_of(type).most, INT64_MAX);
    }
}

static bool store(struct ovid_evaluator *ev, const struct ovid_argument *argument,
                  struct ovid_value value, void *into)
{
    if (argument->type.base == OVID_C_REAL)
        return store_real(ev, argument, value, into);

    struct range range = range_of(&argument->type);
    ovid_wide number = ovid_as_wide(value);
    if (value.type == OVID_FLOAT && !(fabs(value.f) < 0x1p65))
        return misfit(ev);
    if (value.type == OVID_FLOAT && value.f == trunc(value.f))
        number = (ovid_wide)value.f;
    else if (value.type == OVID_TEXT && value.size == 1)
        number = argument->type.is_char ? *value.text : (unsigned char)*value.text;
    else if (!ovid_is_integer(value))
        return refuse(ev, argument, "whole numbers", value);
    if (number < range.least || number > range.most)
        return misfit(ev);
    switch (argument->type.pointers ? argument->type.size : sizeof(uint64_t)) {
    case 1: return STORE(uint8_t, number);
    case 2: return STORE(uint16_t, number);
    case 4: return STORE(uint32_t, number);
    default: return STORE(uint64_t, number);
    }
}

static struct ovid_value load(const struct ovid_c_type *type, const void *from)
{
    bool sign = type->base == OVID_C_SIGNED;

    if (type->base == OVID_C_REAL)
        return ovid_float(type->size == sizeof(double)  ? *(const double *)from
                          : type->size == sizeof(float) ? *(const float *)from
                                                        : (double)*(const long double *)from);
    switch (type->size) {
    case 1:
        return type->base == OVID_C_BOOL
                   ? ovid_bool(*(const uint8_t *)from)
                   : ovid_int(sign ? *(const int8_t *)from : *(const uint8_t *)from);
    case 2: return ovid_int(sign ? *(const int16_t *)from : *(const uint16_t *)from);
    case 4: return ovid_int(sign ? *(const int32_t *)from : (int64_t) * (const uint32_t *)from);
    default: return sign ? ovid_int(*(const int64_t *)from) : ovid_integer(*(const uint64_t *)from);
    }
}

static char *take(struct ovid_evaluator *ev, struct ovid_argument *argument, size_t size)
{
    argument->passed->pointer = ovid_fence_take(&argument->fence, size);
    if (!argument->passed->pointer)
        ovid_raise(ev, OVID_BROKEN, "no memory for `%s`: %s", argument->name, strerror(errno));
    return argument->passed->pointer;
}

/* Returns how many it stored, which is all or none: a loop without branches is the fastest. */
static uint32_t store_ints(struct ovid_value list, int32_t *memory)
{
    uint64_t misfits = 0;

    for (uint32_t i = 0; i < list.size; i++) {
        memory[i] = (int32_t)list.items[i].i;
        misfits |= (list.items[i].type ^ OVID_INT) | (list.items[i].u + 0x80000000U) >> 32;
    }
    return misfits ? 0 : list.size;
}

static bool store_items(struct ovid_evaluator *ev, struct ovid_argument *argument,
                        struct ovid_value list)
{
    size_t size = argument->type.size;
    char *memory = take(ev, argument, list.size * size);
    uint32_t i = 0;

    if (!memory)
        return false;
    argument->count = list.size;
    if (argument->type.base == OVID_C_SIGNED && size == sizeof(int32_t))
        i = store_ints(list, (int32_t *)memory);
    if (argument->type.base == OVID_C_REAL && size == sizeof(double))
        for (; i < list.size && list.items[i].type == OVID_FLOAT; i++)
            ((double *)memory)[i] = list.items[i].f;
    for (; i < list.size; i++)
        if (!store(ev, argument, list.items[i], memory + i * size))
            return false;
    return true;
}

/* How C holds the array's elements, or OVID_ELEMENTS for `long double`. */
static enum ovid_element element_of(const struct ovid_argument *argument)
{
    const struct ovid_c_type *type = &argument->type;
    enum ovid_element given = argument->array->element;

    if (type->base == OVID_C_VOID || (type->is_char && ovid_element_size(given) == 1))
        return given;
    if (type->base == OVID_C_REAL)
        return type->size == sizeof(float)    ? OVID_FLOAT32
               : type->size == sizeof(double) ? OVID_FLOAT64
                                              : OVID_ELEMENTS;
    if (type->base == OVID_C_BOOL)
        return OVID_BOOL8;
    return (type->base == OVID_C_SIGNED ? OVID_INT8 : OVID_UINT8) + __builtin_ctz(type->size);
}

static bool store_array(struct ovid_evaluator *ev, struct ovid_argument *argument,
                        struct ovid_value value)
{
    const struct ovid_array *array = argument->array = value.array;
    bool same = element_of(argument) == array->element;
    size_t size = same ? ovid_element_size(array->element) : argument->type.size;

    if (array->count < argument->type.length)
        return refuse(ev, argument,
                      ovid_arena_printf(&ev->arena, "at least %u items", argument->type.length),
                      value);
    char *memory = take(ev, argument, array->count * size);
    argument->count = array->count;
    if (memory && same)
        memcpy(memory, array->data, array->count * size);
    for (uint32_t i = 0; memory && !same && i < array->count; i++)
        if (!store(ev, argument, ovid_array_get(array, i), memory + i * size))
            return false;
    return memory;
}

static struct ovid_value load_array(struct ovid_evaluator *ev, const struct ovid_argument *argument)
{
    enum ovid_element element = element_of(argument);
    const char *memory = argument->passed->pointer;
    struct ovid_array model = *argument->array;

    model.element = (uint8_t)OVID_MIN(element, OVID_FLOAT64);
    model.origin = ovid_unset();
    struct ovid_array *array = ovid_array_new(&ev->arena, model);
    if (!array)
        return ovid_error(ev, "`%s` would take more than %d MiB", argument->name,
                          OVID_MAX_ARRAY >> 20);
    if (element != OVID_ELEMENTS)
        memcpy(array->data, memory, ovid_array_bytes(array));
    for (size_t i = 0; element == OVID_ELEMENTS && i < array->count; i++)
        ovid_array_set(array, i, load(&argument->type, memory + i * argument->type.size));
    return ovid_array_value(array);
}

/* Zeros after `content`, up to the declared length or one element. */
static bool store_bytes(struct ovid_evaluator *ev, struct ovid_argument *argument,
                        struct ovid_value content)
{
    uint32_t room = OVID_MAX(content.size + (content.type != OVID_BYTES), argument->type.length);
    size_t size = (size_t)room * argument->type.size;
    char *memory = take(ev, argument, size);

    /* Only `char` ends at a NUL; in other bytes it is data, but for the one that was added. */
    argument->count = content.type == OVID_TEXT && !argument->type.is_char
                          ? OVID_MAX(content.size, argument->type.length)
                          : room;
    if (memory)
        memset(mempcpy(memory, content.size ? content.text : "", content.size), 0,
               size - content.size);
    return memory;
}

static bool store_texts(struct ovid_evaluator *ev, struct ovid_argument *argument,
                        struct ovid_value list)
{
    const char **texts = (const char **)take(ev, argument, (list.size + 1) * sizeof *texts);

    argument->count = list.size;
    for (uint32_t i = 0; texts && i <= list.size; i++) {
        bool absent = i == list.size || list.items[i].type == OVID_NONE;
        if (!absent && !ovid_is_string(list.items[i]))
            return refuse(ev, argument, "a list of text", list);
        texts[i] = absent ? NULL : ovid_as_c_string(&ev->arena, list.items[i]);
    }
    return texts;
}

bool ovid_marshal(struct ovid_evaluator *ev, struct ovid_argument *argument,
                  struct ovid_value value)
{
    const struct ovid_c_type *type = &argument->type;

    if (!type->pointers)
        return store(ev, argument, value, argument->passed);
    if (value.type == OVID_ARRAY && value.array->is_list &&
        !ovid_is_set(value = ovid_to_list(ev, value)))
        return false;
    argument->shape = value.type;
    if (value.type == OVID_NONE) {
        argument->passed->pointer = NULL;
        return true;
    }
    if (type->pointers > 1)
        return !ovid_is_set(value) || value.type == OVID_LIST || ovid_is_string(value)
                   ? store_texts(ev, argument, ovid_is_string(value) ? ovid_list(&value, 1) : value)
                   : refuse(ev, argument, "a list of text", value);
    if (!ovid_is_set(value)) {
        argument->shape = type->is_char ? OVID_TEXT : type->length ? OVID_LIST : OVID_INT;
        return store_bytes(ev, argument, value);
    }
    if (value.type == OVID_ARRAY)
        return store_array(ev, argument, value);
    if (ovid_is_string(value) && type->size == 1)
        return store_bytes(ev, argument, value);
    if (type->base == OVID_C_VOID ||
        !(value.type == OVID_LIST || (ovid_is_number(value) && !type->is_char)))
        return refuse(ev, argument,
                      type->is_char               ? "text"
                      : type->base == OVID_C_VOID ? "text or bytes"
                                                  : "a list or a number",
                      value);
    if (value.type == OVID_LIST ? value.size < type->length : type->length > 1)
        return refuse(ev, argument,
                      ovid_arena_printf(&ev->arena, "at least %u items", type->length), value);
    return store_items(ev, argument, value.type == OVID_LIST ? value : ovid_list(&value, 1));
}

static struct ovid_value load_text(struct ovid_evaluator *ev, const char *text)
{
    size_t size = text ? strnlen(text, OVID_MAX_TEXT + 1) : 0;

    if (size > OVID_MAX_TEXT)
        return ovid_raise(ev, OVID_REJECTED, "the function returned more than %d MiB of text",
                          OVID_MAX_TEXT >> 20);
    return text ? ovid_text_copy(&ev->arena, text, size) : ovid_none();
}

static struct ovid_value load_texts(struct ovid_evaluator *ev, const struct ovid_argument *argument)
{
    const char *const *texts = argument->passed->pointer;
    struct ovid_value *items = ovid_items(&ev->arena, argument->count);

    if (argument->shape != OVID_LIST)
        return load_text(ev, *texts);
    for (uint32_t i = 0; i < argument->count; i++) {
        items[i] = load_text(ev, texts[i]);
        if (!ovid_is_set(items[i]))
            return items[i];
    }
    return ovid_list(items, argument->count);
}

struct ovid_value ovid_unmarshal_argument(struct ovid_evaluator *ev,
                                          const struct ovid_argument *argument)
{
    const struct ovid_c_type type = argument->type;
    const char *memory = argument->passed->pointer;
    uint32_t count = argument->count;

    if (argument->shape == OVID_NONE)
        return ovid_none();
    if (type.pointers > 1)
        return load_texts(ev, argument);
    if (argument->shape == OVID_TEXT || argument->shape == OVID_BYTES) {
        struct ovid_value text = ovid_text_copy(
            &ev->arena, memory,
            argument->shape == OVID_TEXT && type.is_char ? strnlen(memory, count) : count);
        text.type = argument->shape;
        return text;
    }
    if (argument->shape == OVID_ARRAY)
        return load_array(ev, argument);
    if (argument->shape != OVID_LIST)
        return load(&type, memory);
    struct ovid_value *items = ovid_items(&ev->arena, count);
    if (type.base == OVID_C_SIGNED && type.size == sizeof(int32_t))
        for (uint32_t i = 0; i < count; i++)
            items[i] = ovid_int(((const int32_t *)memory)[i]);
    else
        for (uint32_t i = 0; i < count; i++)
            items[i] = load(&type, memory + (size_t)i * type.size);
    return ovid_list(items, count);
}

struct ovid_value ovid_unmarshal_result(struct ovid_evaluator *ev, const struct ovid_c_type *type,
                                        const union ovid_c_value *result)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "small results lie in the low bytes");

    if (!type->pointers)
        return type->base == OVID_C_VOID ? ovid_none() : load(type, result);
    if (!result->pointer)
        return ovid_none();
    if (type->base == OVID_C_VOID || type->pointers > 1)
        return ovid_bool(true);
    return type->is_char ? load_text(ev, result->pointer) : load(type, result->pointer);
}
