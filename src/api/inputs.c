/* How a callback reads the values of its run. */
#include <limits.h>

#include "api/callback.h"
#include "api/value.h"
#include "base/suggest.h"
#include "value/array.h"

OVID_COLD static void *unknown(ovid_call *call, const char *name)
{
    const struct ovid_spec *spec = call->ev->spec;
    struct ovid_suggestion suggestion = {.typed = name};

    for (uint32_t slot = OVID_SEED; slot < spec->let_end; slot++)
        ovid_suggest_words(&suggestion, spec->names[slot].name);
    ovid_raise(call->ev, OVID_BROKEN, "the callback reads `%s`, which is no input or `let`", name);
    if (suggestion.best[0])
        ovid_advise(call->ev, "did you mean `%s`?", suggestion.best);
    return ovid_call_stop(call);
}

static bool evaluate(const struct ovid_host *host OVID_UNUSED, void *context)
{
    ovid_call *call = context;

    return ovid_is_set(ovid_run_value(call->ev, call->run, call->wanted));
}

static bool compute(ovid_call *call, uint32_t slot)
{
    struct ovid_evaluator *ev = call->ev;

    call->wanted = slot;
    if (call->needs_output[slot])
        ovid_raise(ev, OVID_BROKEN, "the callback reads `%s`, which needs the run's output",
                   ev->spec->names[slot].name);
    else if (ovid_as_guest(evaluate, call))
        return true;
    else if (ev->fault.kind == OVID_OVERFLOW)
        ovid_discard(ev, OVID_BY_OVERFLOW);
    return ovid_call_stop(call);
}

static __attribute__((noinline)) const ovid_value *find_slowly(ovid_call *call, const char *name)
{
    const struct ovid_spec *spec = call->ev->spec;
    uint32_t slot = OVID_SEED;

    while (slot < spec->let_end && strcmp(spec->names[slot].name, name) != 0)
        slot++;
    if (slot == spec->let_end)
        return unknown(call, name);
    const ovid_value *value = &call->run->values[slot];
    return ovid_is_set(*value) || compute(call, slot) ? value : NULL;
}

/* Inputs are few and their names short, so a scan beats both hashing and calls to strcmp. */
static inline const ovid_value *find(ovid_call *call, const char *name)
{
    const ovid_value *value = &call->run->values[OVID_FIRST_INPUT];

    for (const char *const *known = call->input_names; *known; known++, value++)
        for (size_t i = 0; (*known)[i] == name[i]; i++)
            if (!name[i])
                return value;
    return find_slowly(call, name);
}

OVID_COLD static void *mismatch(ovid_call *call, const char *name, const char *wanted,
                                struct ovid_value found)
{
    const struct ovid_definition *definition = ovid_spec_name(call->ev->spec, name);

    ovid_raise(call->ev, OVID_BROKEN, "the callback reads `%s` as %s, but finds %s", name, wanted,
               ovid_type_name(found));
    call->ev->fault.place = definition->place;
    return ovid_call_stop(call);
}

/* NULL for no value, or one that is no integer from `least` to `most`. */
static const ovid_value *integer(ovid_call *call, const char *name, const char *wanted,
                                 const ovid_value *value, ovid_wide least, ovid_wide most)
{
    if (!value)
        return NULL;
    if (!ovid_is_integer(*value))
        return mismatch(call, name, wanted, *value);
    if (ovid_as_wide(*value) >= least && ovid_as_wide(*value) <= most)
        return value;
    ovid_discard(call->ev, OVID_BY_OVERFLOW);
    return ovid_call_stop(call);
}

bool ovid_call_int64(ovid_call *call, const char *name, int64_t *number)
{
    return ovid_value_int64(integer(call, name, "an int", find(call, name), INT64_MIN, INT64_MAX),
                            number);
}

bool ovid_call_uint64(ovid_call *call, const char *name, uint64_t *number)
{
    return ovid_value_uint64(integer(call, name, "an int", find(call, name), 0, UINT64_MAX),
                             number);
}

bool ovid_call_int(ovid_call *call, const char *name, int *number)
{
    const ovid_value *value = integer(call, name, "an int", find(call, name), INT_MIN, INT_MAX);

    if (value)
        *number = (int)value->i;
    return value;
}

bool ovid_call_bool(ovid_call *call, const char *name, bool *truth)
{
    const ovid_value *value = integer(call, name, "a bool", find(call, name), 0, 1);

    if (value)
        *truth = value->i;
    return value;
}

bool ovid_call_double(ovid_call *call, const char *name, double *number)
{
    const ovid_value *value = find(call, name);

    return value && (ovid_value_double(value, number) || mismatch(call, name, "a number", *value));
}

/* Room for the C form of a list or an array, whose items are left to the caller. */
static void *room_for(ovid_call *call, const char *name, size_t item_size, ovid_value *items,
                      size_t *count)
{
    const ovid_value *list = find(call, name);

    *count = 0;
    if (!list)
        return NULL;
    if (!ovid_has_items(*list))
        return mismatch(call, name, "a list", *list);
    *items = *list;
    *count = ovid_flat_count(*list);
    return ovid_arena_alloc(&call->ev->arena, *count * item_size);
}

int64_t *ovid_call_int64s(ovid_call *call, const char *name, size_t *count)
{
    ovid_value items;
    int64_t *numbers = room_for(call, name, sizeof *numbers, &items, count);

    for (size_t i = 0, end = *count; i < end; i++) {
        ovid_value item = ovid_flat(items, (uint32_t)i);
        if (!integer(call, name, "ints", &item, INT64_MIN, INT64_MAX))
            return NULL;
        numbers[i] = item.i;
    }
    return numbers;
}

int *ovid_call_ints(ovid_call *call, const char *name, size_t *count)
{
    ovid_value items;
    int *numbers = room_for(call, name, sizeof *numbers, &items, count);

    for (size_t i = 0, end = *count; i < end; i++) {
        ovid_value item = ovid_flat(items, (uint32_t)i);
        if (!integer(call, name, "ints", &item, INT_MIN, INT_MAX))
            return NULL;
        numbers[i] = (int)item.i;
    }
    return numbers;
}

double *ovid_call_doubles(ovid_call *call, const char *name, size_t *count)
{
    ovid_value items;
    double *numbers = room_for(call, name, sizeof *numbers, &items, count);

    for (size_t i = 0, end = *count; i < end; i++) {
        ovid_value item = ovid_flat(items, (uint32_t)i);
        if (!ovid_value_double(&item, &numbers[i]))
            return mismatch(call, name, "numbers", item);
    }
    return numbers;
}

char *ovid_call_text(ovid_call *call, const char *name, size_t *size)
{
    const ovid_value *value = find(call, name);

    if (!value)
        return NULL;
    if (!ovid_is_string(*value))
        return mismatch(call, name, "text", *value);
    if (size)
        *size = value->size;
    return ovid_arena_copy(&call->ev->arena, value->text, value->size);
}

const ovid_value *ovid_call_value(ovid_call *call, const char *name)
{
    const ovid_value *value = find(call, name);
    ovid_value *copy = value ? ovid_items(&call->ev->arena, 1) : NULL;

    if (copy)
        *copy = ovid_value_export(&call->ev->arena, *value);
    return copy;
}
