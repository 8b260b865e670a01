/* Built-ins that make arrays and take them apart. */
#include "lang/arrays.h"

#include "lang/builtins/builtin.h"
#include "value/compare.h"

static OVID_BUILTIN(make_array)
{
    int element = ovid_is_set(args[1])
                      ? ovid_word_index(OVID_ELEMENT_NAMES, args[1].text, args[1].size)
                      : OVID_ELEMENTS;

    if (element < 0) {
        ovid_error(ev, "there is no element type %s", ovid_show(ev, args[1]));
        return ovid_advise(ev, "the types are " OVID_ELEMENT_NAMES);
    }
    const struct ovid_array *array = ovid_to_array(ev, args[0], element);
    return array ? ovid_array_value(array) : ovid_unset();
}

static OVID_BUILTIN(shape)
{
    const struct ovid_array *array = ovid_to_array(ev, args[0], OVID_ELEMENTS);

    return array ? ovid_shape_of(ev, array) : ovid_unset();
}

/* Without sides it flattens. */
static OVID_BUILTIN(reshape)
{
    const struct ovid_array *array = ovid_to_array(ev, args[0], OVID_ELEMENTS);

    if (!array)
        return ovid_unset();
    struct ovid_value count = ovid_int(array->count),
                      sides = call->count > 1 ? args[1] : ovid_list(&count, 1);
    struct ovid_array *shaped = OVID_NEW(&ev->arena, struct ovid_array, 1);
    bool sound = sides.size <= OVID_MAX_RANK;
    *shaped = *array;
    shaped->rank = (uint8_t)sides.size;
    for (uint32_t i = 0; sound && i < sides.size; i++) {
        sound = ovid_is_integer(sides.items[i]) && sides.items[i].u <= OVID_MAX_ARRAY;
        shaped->shape[i] = (uint32_t)sides.items[i].u;
    }
    if (!sound || !ovid_array_measure(shaped) || shaped->count != array->count)
        return ovid_error(ev, "%u numbers cannot take the shape %s", array->count,
                          ovid_show(ev, sides));
    return ovid_array_value(shaped);
}

static OVID_BUILTIN(to_lists)
{
    if (!ovid_has_items(args[0]))
        return ovid_error(ev, "`.tolist` is a method of arrays, not of %s", ovid_show(ev, args[0]));
    struct ovid_value lists = ovid_unpack(&ev->arena, args[0]);
    return lists.type == OVID_LIST
               ? lists
               : ovid_error(ev, "lists can hold at most %d of an array's numbers", OVID_MAX_ITEMS);
}

static OVID_BUILTIN(clip)
{
    const struct ovid_array *array = ovid_to_array(ev, args[0], OVID_ELEMENTS);
    struct ovid_array *clipped = array ? ovid_new_array(ev, *array) : NULL;

    if (clipped && ovid_order(args[1], args[2]) > OVID_LEVEL)
        return ovid_error(ev, "nothing lies between %s and %s", ovid_show(ev, args[1]),
                          ovid_show(ev, args[2]));
    for (uint32_t i = 0; clipped && i < array->count; i++) {
        struct ovid_value number = ovid_array_get(array, i);
        number = ovid_order(number, args[1]) == OVID_BELOW   ? args[1]
                 : ovid_order(number, args[2]) == OVID_ABOVE ? args[2]
                                                             : number;
        if (!ovid_array_set(clipped, i, number))
            return ovid_error(ev, "the array's type cannot hold %s", ovid_show(ev, number));
    }
    return clipped ? ovid_array_value(clipped) : ovid_unset();
}

const struct ovid_builtin ovid_array_builtins[] = {
    {"array", "xs:a dtype:t?", make_array, {0}, 0},
    {"shape", "xs:a", shape, {0}, 0},
    {"reshape", "xs:a shape:s", reshape, {0}, 0},
    {"flatten", "xs:a", reshape, {0}, 0},
    {"clip", "xs:a lo:n hi:n", clip, {0}, 0},
    {".tolist", "xs:a", to_lists, {0}, 0},
    {0},
};
