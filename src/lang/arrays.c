#include "lang/arrays.h"

#include <math.h>

#include "lang/access.h"
#include "lang/operators.h"

struct ovid_array *ovid_new_array(struct ovid_evaluator *ev, struct ovid_array model)
{
    /* One array can be as much work as thousands of steps. */
    if (!ovid_check_limits(ev))
        return NULL;
    struct ovid_array *array = ovid_array_new(&ev->arena, model);
    if (!array)
        ovid_error(ev, "an array can take at most %d MiB", OVID_MAX_ARRAY >> 20);
    return array;
}

struct ovid_value ovid_shape_of(struct ovid_evaluator *ev, const struct ovid_array *array)
{
    struct ovid_value *sides = ovid_items(&ev->arena, array->rank);

    for (unsigned i = 0; i < array->rank; i++)
        sides[i] = ovid_int(array->shape[i]);
    return ovid_list(sides, array->rank);
}

/* A bit for each element type that the value's numbers would have by themselves. */
static unsigned elements_in(struct ovid_value value)
{
    unsigned found = 0;

    switch (value.type) {
    case OVID_BOOL: return 1 << OVID_BOOL8;
    case OVID_INT: return 1 << OVID_INT64;
    case OVID_UINT: return 1 << OVID_UINT64;
    case OVID_FLOAT: return 1 << OVID_FLOAT64;
    case OVID_ARRAY: return 1U << value.array->element;
    default:
        for (uint32_t i = 0; value.type == OVID_LIST && i < value.size; i++)
            found |= elements_in(value.items[i]);
        return found;
    }
}

static enum ovid_element element_for(unsigned found)
{
    if (found && !(found & (found - 1)))
        return __builtin_ctz(found);
    if (!found || found >> OVID_FLOAT32)
        return OVID_FLOAT64;
    return found >> OVID_UINT64 & 1 ? OVID_UINT64 : OVID_INT64;
}

static bool put(struct ovid_evaluator *ev, struct ovid_array *array, size_t index,
                struct ovid_value number)
{
    if (ovid_is_number(number) && ovid_array_set(array, index, number))
        return true;
    struct ovid_value name = ovid_element_name(array->element);
    ovid_error(ev, "an array of %.*s cannot hold %s", (int)name.size, name.text,
               ovid_show(ev, number));
    if (ovid_is_number(number) && !ovid_is_real(array->element))
        ovid_advise(ev,
                    "`clip(array, lo, hi)` keeps numbers in a range, and `// 1` makes them whole");
    return false;
}

/* Writes `value`, which stands for the sides from `depth` on, at `*at`. */
static bool fill(struct ovid_evaluator *ev, struct ovid_array *array, size_t *at,
                 struct ovid_value value, unsigned depth)
{
    if (depth == array->rank)
        return put(ev, array, (*at)++, value);
    if (!ovid_has_items(value) || value.size != array->shape[depth]) {
        ovid_error(ev, "an array of shape %s needs %u items in the place of %s",
                   ovid_show(ev, ovid_shape_of(ev, array)), array->shape[depth],
                   ovid_show(ev, value));
        return false;
    }
    for (uint32_t i = 0; i < value.size; i++) {
        struct ovid_array row;
        if (!fill(ev, array, at, ovid_item(value, i, &row), depth + 1))
            return false;
    }
    return true;
}

/* The shape that the first items promise. */
static bool find_shape(struct ovid_evaluator *ev, struct ovid_value value, struct ovid_array *model)
{
    const struct ovid_array none = {0};

    for (; value.type == OVID_LIST && model->rank < OVID_MAX_RANK;
         value = value.size ? value.items[0] : ovid_none())
        model->shape[model->rank++] = value.size;
    const struct ovid_array *inner = value.type == OVID_ARRAY ? value.array : &none;
    if (value.type == OVID_LIST || model->rank + inner->rank > OVID_MAX_RANK) {
        ovid_error(ev, "an array can have at most %d dimensions", OVID_MAX_RANK);
        return false;
    }
    for (unsigned i = 0; i < inner->rank; i++)
        model->shape[model->rank++] = inner->shape[i];
    model->origin = inner->origin;
    return true;
}

const struct ovid_array *ovid_to_array(struct ovid_evaluator *ev, struct ovid_value value,
                                       enum ovid_element element)
{
    if (!ovid_has_items(value)) {
        ovid_error(ev, "expected an array or a list, found %s: %s", ovid_type_name(value),
                   ovid_show(ev, value));
        if (ovid_is_string(value))
            ovid_advise(ev, "`read_image(path)` and `parse_image(bytes)` give an image");
        return NULL;
    }
    struct ovid_array model = {
        .element = (uint8_t)(element == OVID_ELEMENTS ? element_for(elements_in(value)) : element)};
    if (value.type == OVID_ARRAY && value.array->element == model.element) {
        struct ovid_array *same = ovid_arena_alloc(&ev->arena, sizeof *same);
        *same = *value.array;
        same->is_list = false;
        return same;
    }
    struct ovid_array *array = find_shape(ev, value, &model) ? ovid_new_array(ev, model) : NULL;
    return array && fill(ev, array, &(size_t){0}, value, 0) ? array : NULL;
}

struct ovid_value ovid_array_rows(struct ovid_evaluator *ev, const struct ovid_array *array,
                                  int64_t start, int64_t count, int64_t step)
{
    size_t size = ovid_array_bytes(array) / OVID_MAX(array->shape[0], 1);
    struct ovid_array model = *array;

    model.shape[0] = (uint32_t)count;
    struct ovid_array *rows = ovid_new_array(ev, model);
    for (int64_t i = 0; rows && i < count; i++)
        memcpy((char *)rows->data + i * size, (char *)array->data + (start + i * step) * size,
               size);
    return rows ? ovid_array_value(rows) : ovid_unset();
}

struct ovid_value ovid_array_with_row(struct ovid_evaluator *ev, const struct ovid_array *array,
                                      uint32_t index, struct ovid_value part)
{
    struct ovid_array *copy = ovid_array_copy(&ev->arena, array);
    size_t size = array->count / array->shape[0], at = index * size;
    bool sound = ovid_is_number(part) || fill(ev, copy, &at, part, 1);

    for (size_t i = 0; sound && ovid_is_number(part) && i < size; i++)
        sound = put(ev, copy, at + i, part);
    return sound ? ovid_array_value(copy) : ovid_unset();
}

/* Ints widen, so that they never wrap. A plain number does not widen floats. */
static enum ovid_element result_element(enum ovid_operator op, struct ovid_value a,
                                        struct ovid_value b)
{
    unsigned found = elements_in(a) | elements_in(b),
             of_arrays = (ovid_is_number(a) ? 0 : elements_in(a)) |
                         (ovid_is_number(b) ? 0 : elements_in(b));

    if (of_arrays >> OVID_FLOAT32)
        return of_arrays >> OVID_FLOAT64 ? OVID_FLOAT64 : OVID_FLOAT32;
    if (op == OVID_DIVIDE || found >> OVID_FLOAT32)
        return OVID_FLOAT64;
    return element_for(found | 1 << OVID_INT64);
}

/* Makes an operand a number or an array. */
static bool prepare(struct ovid_evaluator *ev, struct ovid_value *operand)
{
    if (ovid_is_number(*operand))
        return true;
    const struct ovid_array *array = ovid_to_array(ev, *operand, OVID_ELEMENTS);
    if (array)
        *operand = ovid_array_value(array);
    return array;
}

static struct ovid_value operand_at(struct ovid_value operand, uint32_t index)
{
    return operand.type == OVID_ARRAY ? ovid_array_get(operand.array, index) : operand;
}

struct ovid_value ovid_array_operation(struct ovid_evaluator *ev, enum ovid_operator op,
                                       struct ovid_value a, struct ovid_value b)
{
    if (!ovid_is_array(a) && !ovid_is_array(b)) {
        a = a.type == OVID_ARRAY ? ovid_to_list(ev, a) : a;
        b = b.type == OVID_ARRAY ? ovid_to_list(ev, b) : b;
        return ovid_is_set(a) && ovid_is_set(b) ? ovid_binary(ev, op, a, b) : ovid_unset();
    }
    if (!prepare(ev, &a) || !prepare(ev, &b))
        return ovid_unset();
    if (a.type == b.type && !ovid_same_shape(a.array, b.array))
        return ovid_error(ev, "the arrays have the shapes %s and %s",
                          ovid_show(ev, ovid_shape_of(ev, a.array)),
                          ovid_show(ev, ovid_shape_of(ev, b.array)));

    struct ovid_array model = a.type == OVID_ARRAY ? *a.array : *b.array;
    model.element = (uint8_t)result_element(op, a, b);
    struct ovid_array *result = ovid_new_array(ev, model);
    for (uint32_t i = 0; result && i < result->count; i++) {
        struct ovid_value number = ovid_binary(ev, op, operand_at(a, i), operand_at(b, i));
        if (!ovid_is_set(number))
            return number;
        if (ovid_is_real(result->element))
            ovid_array_store(result, i, 1, &number.f);
        else if (number.type == OVID_FLOAT)
            return ovid_error(ev, "an array of ints has no negative power; write it as a float");
        else if (!ovid_array_set(result, i, number))
            return ovid_overflow(ev);
    }
    return result ? ovid_array_value(result) : ovid_unset();
}

struct ovid_value ovid_array_magnitudes(struct ovid_evaluator *ev, const struct ovid_array *array)
{
    struct ovid_array model = *array;

    model.element = (uint8_t)result_element(OVID_MULTIPLY, ovid_array_value(array), ovid_int(1));
    struct ovid_array *result = ovid_new_array(ev, model);
    for (uint32_t i = 0; result && i < result->count; i++) {
        struct ovid_value number = ovid_array_get(array, i);
        if (number.type == OVID_FLOAT)
            number.f = fabs(number.f);
        else if (ovid_as_wide(number) < 0)
            number = ovid_integer(-ovid_as_wide(number));
        if (!ovid_array_set(result, i, number))
            return ovid_overflow(ev);
    }
    return result ? ovid_array_value(result) : ovid_unset();
}
