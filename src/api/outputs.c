/* How a callback makes its output, or says that it has none. */
#include "api/callback.h"

const ovid_value *ovid_call_fail(ovid_call *call, const char *format, ...)
{
    struct ovid_buffer message = {0};
    va_list args;

    va_start(args, format);
    ovid_buffer_vprintf(&message, format, args);
    va_end(args);
    ovid_raise(call->ev, OVID_REJECTED, "the callback failed: %s", ovid_buffer_text(&message));
    ovid_buffer_free(&message);
    return ovid_call_stop(call);
}

static const ovid_value *keep(ovid_call *call, struct ovid_value value)
{
    ovid_value *kept = ovid_items(&call->ev->arena, 1);

    *kept = value;
    return kept;
}

const ovid_value *ovid_make_none(ovid_call *call)
{
    return keep(call, ovid_none());
}

const ovid_value *ovid_make_bool(ovid_call *call, bool truth)
{
    return keep(call, ovid_bool(truth));
}

const ovid_value *ovid_make_int64(ovid_call *call, int64_t number)
{
    return keep(call, ovid_int(number));
}

const ovid_value *ovid_make_uint64(ovid_call *call, uint64_t number)
{
    return keep(call, ovid_integer(number));
}

const ovid_value *ovid_make_double(ovid_call *call, double number)
{
    return keep(call, ovid_float(number));
}

static const ovid_value *make_string(ovid_call *call, enum ovid_type type, const char *data,
                                     size_t size)
{
    if (size > OVID_MAX_TEXT)
        return ovid_call_fail(call, "the callback made %zu bytes of text; the limit is %d", size,
                              OVID_MAX_TEXT);
    if (size && !data)
        return ovid_call_fail(call, "the callback made text out of NULL");
    struct ovid_value value = ovid_text_copy(&call->ev->arena, size ? data : "", size);
    value.type = type;
    return keep(call, value);
}

const ovid_value *ovid_make_text(ovid_call *call, const char *text, size_t size)
{
    return make_string(call, OVID_TEXT, text, size);
}

const ovid_value *ovid_make_bytes(ovid_call *call, const void *bytes, size_t size)
{
    return make_string(call, OVID_BYTES, bytes, size);
}

/* Room for the items of a list that is made out of `source`. */
static ovid_value *new_items(ovid_call *call, const void *source, size_t count)
{
    if (count > OVID_MAX_ITEMS)
        ovid_call_fail(call, "the callback made a list of %zu items; the limit is %d", count,
                       OVID_MAX_ITEMS);
    else if (count && !source)
        ovid_call_fail(call, "the callback made a list out of NULL");
    else
        return ovid_items(&call->ev->arena, count);
    return NULL;
}

static const ovid_value *keep_list(ovid_call *call, const ovid_value *items, size_t count)
{
    return items ? keep(call, ovid_list(items, count)) : NULL;
}

const ovid_value *ovid_make_int64s(ovid_call *call, const int64_t *numbers, size_t count)
{
    ovid_value *items = new_items(call, numbers, count);

    for (size_t i = 0; items && i < count; i++)
        items[i] = ovid_int(numbers[i]);
    return keep_list(call, items, count);
}

const ovid_value *ovid_make_ints(ovid_call *call, const int *numbers, size_t count)
{
    ovid_value *items = new_items(call, numbers, count);

    for (size_t i = 0; items && i < count; i++)
        items[i] = ovid_int(numbers[i]);
    return keep_list(call, items, count);
}

const ovid_value *ovid_make_doubles(ovid_call *call, const double *numbers, size_t count)
{
    ovid_value *items = new_items(call, numbers, count);

    for (size_t i = 0; items && i < count; i++)
        items[i] = ovid_float(numbers[i]);
    return keep_list(call, items, count);
}

const ovid_value *ovid_make_list(ovid_call *call, const ovid_value *const *items, size_t count)
{
    ovid_value *copies = new_items(call, items, count);

    for (size_t i = 0; copies && i < count; i++) {
        if (!items[i])
            return ovid_call_fail(call, "part %zu of the callback's output is NULL", i);
        copies[i] = *items[i];
    }
    return keep_list(call, copies, count);
}

const ovid_value *ovid_make_record(ovid_call *call, const char *const *names,
                                   const ovid_value *const *values, size_t count)
{
    struct ovid_arena *arena = &call->ev->arena;
    const ovid_value *list = ovid_make_list(call, values, count);
    struct ovid_dict *record = ovid_dict_new(arena);

    for (size_t i = 0; list && i < count; i++)
        ovid_dict_put(arena, record, ovid_text_copy(arena, names[i], strlen(names[i])),
                      list->items[i]);
    return list ? keep(call, ovid_dict_value(record)) : NULL;
}
