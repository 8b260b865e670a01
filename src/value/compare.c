#include "value/compare.h"

#include <math.h>

#include "base/random.h"
#include "base/utf8.h"
#include "value/array.h"

#define ORDER_OF(a, b) ((enum ovid_order)(((a) > (b)) - ((a) < (b))))

static enum ovid_order order_mixed(ovid_wide integer, double real)
{
    if (fabs(real) >= 0x1p65)
        return ORDER_OF(0, real);
    ovid_wide whole = (ovid_wide)real;
    return integer != whole ? ORDER_OF(integer, whole) : ORDER_OF(trunc(real), real);
}

static enum ovid_order order_numbers(struct ovid_value a, struct ovid_value b)
{
    if (a.type != OVID_FLOAT && b.type != OVID_FLOAT)
        return ORDER_OF(ovid_as_wide(a), ovid_as_wide(b));
    double x = ovid_as_double(a), y = ovid_as_double(b);
    if (isunordered(x, y))
        return OVID_UNORDERED;
    if (x != y || a.type == b.type)
        return ORDER_OF(x, y);
    /* The int may have been rounded onto the float. */
    return b.type == OVID_FLOAT ? order_mixed(ovid_as_wide(a), y)
                                : -order_mixed(ovid_as_wide(b), x);
}

static bool numbers_alike(struct ovid_value a, struct ovid_value b, enum ovid_likeness likeness)
{
    if (likeness == OVID_IDENTICAL)
        return a.type == b.type && a.u == b.u;
    if (a.type == OVID_FLOAT && b.type == OVID_FLOAT)
        return a.f == b.f || (likeness != OVID_EQUAL && isnan(a.f) && isnan(b.f));
    return order_numbers(a, b) == OVID_LEVEL;
}

static bool items_alike(const struct ovid_value *a, const struct ovid_value *b, uint32_t count,
                        enum ovid_likeness likeness)
{
    for (uint32_t i = 0; i < count; i++) {
        if (a[i].type == OVID_INT && b[i].type == OVID_INT ? a[i].i != b[i].i
                                                           : !ovid_alike(a[i], b[i], likeness))
            return false;
    }
    return true;
}

static bool dicts_alike(const struct ovid_dict *a, const struct ovid_dict *b,
                        enum ovid_likeness likeness)
{
    if (a->keys == b->keys)
        return items_alike(a->values, b->values, a->size, likeness);
    if (likeness >= OVID_AS_INPUTS)
        return items_alike(a->keys, b->keys, a->size, likeness) &&
               items_alike(a->values, b->values, a->size, likeness);
    for (uint32_t i = 0; i < a->size; i++) {
        const struct ovid_value *other = ovid_dict_find(b, a->keys[i]);
        if (!other || !ovid_alike(a->values[i], *other, likeness))
            return false;
    }
    return true;
}

/* At least one of the two is an array. */
static bool arrays_alike(struct ovid_value a, struct ovid_value b, enum ovid_likeness likeness)
{
    if (!ovid_has_items(a) || !ovid_has_items(b) || a.size != b.size)
        return false;
    bool twins = a.type == b.type && a.array->element == b.array->element &&
                 ovid_same_shape(a.array, b.array);
    if (twins && (likeness == OVID_IDENTICAL || !ovid_is_real(a.array->element)))
        return memcmp(a.array->data, b.array->data, ovid_array_bytes(a.array)) == 0;
    /* A subject can see the type. */
    if (!twins && (likeness == OVID_IDENTICAL ||
                   (likeness == OVID_AS_INPUTS && (ovid_is_array(a) || ovid_is_array(b)))))
        return false;
    for (uint32_t i = 0; i < a.size; i++) {
        struct ovid_array rows[2];
        if (!ovid_alike(ovid_item(a, i, &rows[0]), ovid_item(b, i, &rows[1]), likeness))
            return false;
    }
    return true;
}

bool ovid_alike(struct ovid_value a, struct ovid_value b, enum ovid_likeness likeness)
{
    if (ovid_is_number(a) && ovid_is_number(b))
        return numbers_alike(a, b, likeness);
    if (a.type != b.type || a.size != b.size)
        return (a.type == OVID_ARRAY || b.type == OVID_ARRAY) && arrays_alike(a, b, likeness);
    if (likeness != OVID_EQUAL && a.u == b.u)
        return true;
    switch (a.type) {
    case OVID_TEXT:
    case OVID_BYTES: return a.size == 0 || memcmp(a.text, b.text, a.size) == 0;
    case OVID_LIST: return items_alike(a.items, b.items, a.size, likeness);
    case OVID_DICT: return dicts_alike(a.dict, b.dict, likeness);
    case OVID_ARRAY: return arrays_alike(a, b, likeness);
    default: return a.u == b.u;
    }
}

enum ovid_order ovid_order(struct ovid_value a, struct ovid_value b)
{
    if (ovid_is_number(a) && ovid_is_number(b))
        return order_numbers(a, b);
    /* Arrays have no order: that of lists would be mistaken for one element by element. */
    if (ovid_is_string(a)
            ? a.type != b.type
            : !ovid_has_items(a) || !ovid_has_items(b) || ovid_is_array(a) || ovid_is_array(b))
        return OVID_INCOMPARABLE;

    uint32_t shared = OVID_MIN(a.size, b.size);
    if (ovid_is_string(a)) {
        /* UTF-8 sorts as its characters do. */
        int order = shared ? memcmp(a.text, b.text, shared) : 0;
        return order ? ORDER_OF(order, 0) : ORDER_OF(a.size, b.size);
    }
    for (uint32_t i = 0; i < shared; i++) {
        struct ovid_array rows[2];
        struct ovid_value x = ovid_item(a, i, &rows[0]), y = ovid_item(b, i, &rows[1]);
        enum ovid_order order = ovid_order(x, y);
        if (order != OVID_LEVEL && !(order == OVID_INCOMPARABLE && ovid_equal(x, y)))
            return order;
    }
    return ORDER_OF(a.size, b.size);
}

uint64_t ovid_value_hash(struct ovid_value value)
{
    uint64_t hash = value.size;

    if (ovid_is_integer(value))
        return ovid_mix(value.u);
    if (value.type == OVID_FLOAT) {
        bool whole = value.f == trunc(value.f) && fabs(value.f) < 0x1p64;
        return isnan(value.f) ? 0 : ovid_mix(whole ? (uint64_t)(ovid_wide)value.f : value.u);
    }
    if (ovid_is_string(value))
        return ovid_hash_bytes(hash, value.text, value.size);
    for (uint32_t i = 0; i < value.size; i++) {
        struct ovid_array row;
        if (ovid_has_items(value))
            hash = ovid_hash_word(hash, ovid_value_hash(ovid_item(value, i, &row)));
        else
            hash += ovid_hash_word(ovid_value_hash(value.dict->keys[i]),
                                   ovid_value_hash(value.dict->values[i]));
    }
    return hash;
}

bool ovid_holds_nan(struct ovid_value value)
{
    return !ovid_equal(value, value);
}
