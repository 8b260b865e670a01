/* Built-ins on lists and dicts. */
#include <stdlib.h>

#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "lang/bulk.h"
#include "lang/judge.h"
#include "lang/nodes.h"
#include "lang/operators.h"
#include "value/array.h"
#include "value/compare.h"

static OVID_BUILTIN(length)
{
    if (args[0].type < OVID_TEXT || args[0].type > OVID_ARRAY)
        return ovid_error(ev, "%s has no length: it is %s", ovid_type_name(args[0]),
                          ovid_show(ev, args[0]));
    return ovid_int(ovid_length(ev, args[0]));
}

/* The list itself if there is no function. */
static struct ovid_value mapped(struct ovid_evaluator *ev, struct ovid_value list,
                                struct ovid_value function)
{
    if (!ovid_is_set(function))
        return list;
    struct ovid_value *items = ovid_new_items(ev, list.size);
    for (uint32_t i = 0; items && i < list.size; i++) {
        items[i] = ovid_call(ev, function, &list.items[i], 1);
        if (!ovid_is_set(items[i]))
            return items[i];
    }
    return items ? ovid_bounded(ev, ovid_list(items, list.size)) : ovid_unset();
}

static struct ovid_value unordered(struct ovid_evaluator *ev, struct ovid_value a,
                                   struct ovid_value b)
{
    return ovid_error(ev, "%s and %s have no order: %s and %s", ovid_type_name(a),
                      ovid_type_name(b), ovid_show(ev, a), ovid_show(ev, b));
}

/* The position of the first least or greatest item. */
static struct ovid_value extreme_position(struct ovid_evaluator *ev, const struct ovid_node *call,
                                          struct ovid_value list, struct ovid_value key)
{
    struct ovid_value keys = mapped(ev, list, key);
    uint32_t best = 0;

    if (!ovid_is_set(keys))
        return keys;
    if (list.size == 0) {
        ovid_error(ev, "`%s` of an empty list", call->builtin->name);
        return ovid_advise(ev, "rule it out with `assume`, or draw at least one item");
    }
    for (uint32_t i = 1; i < list.size; i++) {
        enum ovid_order order = ovid_order(keys.items[i], keys.items[best]);
        if (order == OVID_INCOMPARABLE)
            return unordered(ev, keys.items[best], keys.items[i]);
        if (order == call->builtin->variant)
            best = i;
    }
    return ovid_int(best);
}

static OVID_BUILTIN(argument_of_extreme)
{
    return extreme_position(ev, call, args[0], args[1]);
}

/* Of all elements. A NaN is the answer, so that a bound on it cannot pass. */
static struct ovid_value extreme_element(const struct ovid_array *array, enum ovid_order wanted)
{
    struct ovid_value best = ovid_array_get(array, 0);

    for (uint32_t i = 1; i < array->count; i++) {
        struct ovid_value number = ovid_array_get(array, i);
        enum ovid_order order = ovid_order(number, best);
        if (order == wanted || (order == OVID_UNORDERED && ovid_holds_nan(number)))
            best = number;
    }
    return best;
}

static OVID_BUILTIN(extreme)
{
    if (args[0].size == 1 && ovid_is_array(args[0].items[0]) && args[0].items[0].array->count &&
        !ovid_is_set(args[1]))
        return extreme_element(args[0].items[0].array, call->builtin->variant);
    struct ovid_value list = args[0].size == 1 ? ovid_to_list(ev, args[0].items[0]) : args[0];

    if (!ovid_is_set(list) || (list.size == 0 && ovid_is_set(args[2])))
        return ovid_is_set(list) ? args[2] : list;
    struct ovid_value at = extreme_position(ev, call, list, args[1]);
    return ovid_is_set(at) ? list.items[at.i] : at;
}

/* sum(lists, []) would be quadratic if each step copied the total. */
static struct ovid_value flattened(struct ovid_evaluator *ev, struct ovid_value first,
                                   struct ovid_value rest)
{
    struct ovid_value total = ovid_list(NULL, 0);

    for (uint32_t i = 0; i <= rest.size; i++) {
        struct ovid_value part = i ? rest.items[i - 1] : first;
        if (!ovid_has_items(part))
            return ovid_binary(ev, OVID_ADD, total, part);
        for (uint32_t j = 0; j < part.size; j++)
            if (!ovid_push(ev, &total, ovid_item_in(&ev->arena, part, j)))
                return ovid_unset();
    }
    return ovid_bounded(ev, total);
}

static OVID_BUILTIN(sum)
{
    struct ovid_value total = ovid_or(args[1], ovid_int(0));

    uint32_t count = ovid_flat_count(args[0]);

    if (total.type == OVID_LIST && args[0].type == OVID_LIST)
        return flattened(ev, total, args[0]);
    if (ovid_is_string(total)) {
        ovid_error(ev, "`sum` does not add text");
        return ovid_advise(ev, "write \"\".join(xs)");
    }
    /* Only the sum must fit, so that the order of the items cannot matter. */
    uint32_t i = 0;
    if (ovid_is_integer(total) && count) {
        ovid_wide whole = ovid_as_wide(total);
        for (; i < count && ovid_is_integer(ovid_flat(args[0], i)); i++)
            whole += ovid_as_wide(ovid_flat(args[0], i));
        total = ovid_wide_fits(whole) || i == count ? ovid_checked_integer(ev, whole)
                                                    : ovid_float((double)whole);
    }
    for (; i < count && ovid_is_set(total); i++) {
        struct ovid_value item = ovid_flat(args[0], i);
        if (total.type == OVID_FLOAT && item.type == OVID_FLOAT)
            total.f += item.f;
        else
            total = ovid_binary(ev, OVID_ADD, total, item);
    }
    return total;
}

struct sorting {
    const struct ovid_value *keys;
    bool descending;
    const struct ovid_value *clash[2];
};

static int compare_positions(const void *first, const void *second, void *context)
{
    struct sorting *sorting = context;
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct ovid_value *a = &sorting->keys[i], *b = &sorting->keys[j];
    int order = a->type == OVID_INT && b->type == OVID_INT ? (a->i > b->i) - (a->i < b->i)
                                                           : ovid_order(*a, *b);

    if (order == OVID_INCOMPARABLE) {
        sorting->clash[0] = a;
        sorting->clash[1] = b;
    }
    if (order >= OVID_UNORDERED) /* NaN goes last, so that the order is total */
        order = ovid_holds_nan(*a) - ovid_holds_nan(*b);
    return order ? (sorting->descending ? -order : order) : (i > j) - (i < j);
}

struct ovid_value *ovid_sort(struct ovid_evaluator *ev, struct ovid_value list,
                             const struct ovid_value *keys, bool descending)
{
    struct sorting sorting = {.keys = keys ? keys : list.items, .descending = descending};
    struct ovid_value *items = ovid_new_items(ev, list.size);
    uint32_t *positions = ovid_arena_alloc(&ev->arena, list.size * sizeof *positions);

    for (uint32_t i = 0; i < list.size; i++)
        positions[i] = i;
    qsort_r(positions, list.size, sizeof *positions, compare_positions, &sorting);
    if (sorting.clash[0]) {
        unordered(ev, *sorting.clash[0], *sorting.clash[1]);
        return NULL;
    }
    for (uint32_t i = 0; items && i < list.size; i++)
        items[i] = list.items[positions[i]];
    return items;
}

static OVID_BUILTIN(sorted)
{
    struct ovid_value keys = mapped(ev, args[0], args[1]);
    struct ovid_value *items =
        ovid_is_set(keys) ? ovid_sort(ev, args[0], keys.items, ovid_truth(args[2])) : NULL;

    return items ? ovid_list(items, args[0].size) : ovid_unset();
}

static OVID_BUILTIN(reversed)
{
    return ovid_slice(ev, args[0], (struct ovid_value[]){ovid_none(), ovid_none(), ovid_int(-1)});
}

static OVID_BUILTIN(range)
{
    bool from = ovid_is_set(args[1]);
    ovid_wide start = from ? ovid_as_wide(args[0]) : 0, stop = ovid_as_wide(args[from]),
              step = ovid_as_wide(ovid_or(args[2], ovid_int(1)));

    if (step == 0)
        return ovid_error(ev, "a range's step cannot be 0");
    ovid_wide count = step == 1 ? stop - start : (stop - start + step + (step < 0 ? 1 : -1)) / step;
    struct ovid_value *items = ovid_new_items(ev, OVID_MAX(count, 0));
    for (int64_t i = 0; items && i < count; i++)
        items[i] = ovid_integer(start + i * step);
    return items ? ovid_list(items, (size_t)OVID_MAX(count, 0)) : ovid_unset();
}

static struct ovid_value rows_of(struct ovid_evaluator *ev, const struct ovid_value *columns,
                                 uint32_t width, uint32_t count)
{
    struct ovid_value *rows = ovid_new_items(ev, count);

    for (uint32_t i = 0; rows && i < count; i++) {
        struct ovid_value *row = ovid_new_items(ev, width);
        if (!row)
            return ovid_unset();
        for (uint32_t j = 0; j < width; j++)
            row[j] = columns[j].items[i];
        rows[i] = ovid_list(row, width);
    }
    return rows ? ovid_bounded(ev, ovid_list(rows, count)) : ovid_unset();
}

static OVID_BUILTIN(zip)
{
    struct ovid_value *columns = ovid_items(&ev->arena, args[0].size);
    uint32_t count = args[0].size ? UINT32_MAX : 0;

    for (uint32_t i = 0; i < args[0].size; i++) {
        columns[i] = ovid_to_list(ev, args[0].items[i]);
        if (!ovid_is_set(columns[i]))
            return columns[i];
        if (i && columns[i].size != count && ovid_truth(args[1]))
            return ovid_error(ev, "the lists have %u and %u items", count, columns[i].size);
        count = OVID_MIN(count, columns[i].size);
    }
    return rows_of(ev, columns, args[0].size, count);
}

static OVID_BUILTIN(enumerate)
{
    struct ovid_value start = ovid_integer(ovid_as_wide(ovid_or(args[1], ovid_int(0))));
    struct ovid_value stop = ovid_binary(ev, OVID_ADD, start, ovid_int(args[0].size));
    struct ovid_value numbers =
        ovid_is_set(stop) ? range(ev, (struct ovid_value[]){start, stop, ovid_unset()}, call)
                          : stop;

    return ovid_is_set(numbers)
               ? rows_of(ev, (struct ovid_value[]){numbers, args[0]}, 2, args[0].size)
               : numbers;
}

static OVID_BUILTIN(map)
{
    return mapped(ev, args[1], args[0]);
}

static OVID_BUILTIN(filter)
{
    struct ovid_value verdicts = mapped(ev, args[1], args[0]), kept = ovid_list(NULL, 0);

    for (uint32_t i = 0; i < verdicts.size; i++)
        if (ovid_truth(verdicts.items[i]) && !ovid_push(ev, &kept, args[1].items[i]))
            return ovid_unset();
    return ovid_is_set(verdicts) ? kept : verdicts;
}

static OVID_BUILTIN(unique)
{
    struct ovid_dict *seen = ovid_dict_new(&ev->arena);

    for (uint32_t i = 0; i < args[0].size; i++)
        ovid_dict_put(&ev->arena, seen, args[0].items[i], ovid_none());
    return ovid_list(seen->keys, seen->size);
}

static OVID_BUILTIN(list)
{
    return ovid_or(args[0], ovid_list(NULL, 0));
}

static OVID_BUILTIN(dict)
{
    struct ovid_value pairs = args[0].type == OVID_DICT || !ovid_is_set(args[0])
                                  ? ovid_list(NULL, 0)
                                  : ovid_to_list(ev, args[0]);
    struct ovid_dict *made = ovid_dict_new(&ev->arena);

    for (uint32_t i = 0; i < pairs.size; i++) {
        struct ovid_value pair = pairs.items[i];
        if (!ovid_has_items(pair) || pair.size != 2)
            return ovid_error(ev, "`dict` takes pairs, not %s", ovid_show(ev, pair));
        ovid_dict_put(&ev->arena, made, ovid_item_in(&ev->arena, pair, 0),
                      ovid_item_in(&ev->arena, pair, 1));
    }
    return args[0].type == OVID_DICT ? args[0] : ovid_is_set(pairs) ? ovid_dict_value(made) : pairs;
}

static OVID_BUILTIN(get)
{
    const struct ovid_value *found = ovid_dict_find(args[0].dict, args[1]);

    return found ? *found : ovid_or(args[2], ovid_none());
}

enum { KEYS, VALUES, ITEMS };

static OVID_BUILTIN(view)
{
    struct ovid_value columns[] = {ovid_list(args[0].dict->keys, args[0].size),
                                   ovid_list(args[0].dict->values, args[0].size)};

    return call->builtin->variant == ITEMS ? rows_of(ev, columns, 2, args[0].size)
                                           : columns[call->builtin->variant];
}

const struct ovid_builtin ovid_list_builtins[] = {
    {"len", "x:a", length, {0}, 0},
    {"min", "xs:a* key:f= default:a=", extreme, {OVID_BELOW}, 0},
    {"max", "xs:a* key:f= default:a=", extreme, {OVID_ABOVE}, 0},
    {"argmin", "xs:s key:f=", argument_of_extreme, {OVID_BELOW}, 0},
    {"argmax", "xs:s key:f=", argument_of_extreme, {OVID_ABOVE}, 0},
    {"sum", "xs:e start:a?", sum, {0}, 0},
    {"sorted", "xs:s key:f= reverse:a=", sorted, {0}, 0},
    {"reversed", "xs:s", reversed, {0}, 0},
    {"range", "start:i stop:i? step:i?", range, {0}, 0},
    {"zip", "lists:a* strict:a=", zip, {0}, 0},
    {"enumerate", "xs:s start:i?", enumerate, {0}, 0},
    {"all", "xs:l", ovid_quantify, {0}, 0},
    {"any", "xs:l", ovid_quantify, {0}, 0},
    {"map", "function:f xs:s", map, {0}, 0},
    {"filter", "function:f xs:s", filter, {0}, 0},
    {"unique", "xs:s", unique, {0}, 0},
    {"list", "xs:s?", list, {0}, 0},
    {"tuple", "xs:s?", list, {0}, 0},
    {"dict", "pairs:a?", dict, {0}, 0},
    {".get", "dict:d key:a default:a?", get, {0}, 0},
    {".keys", "dict:d", view, {KEYS}, 0},
    {".values", "dict:d", view, {VALUES}, 0},
    {".items", "dict:d", view, {ITEMS}, 0},
    {0},
};
