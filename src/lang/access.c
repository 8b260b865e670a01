#include "lang/access.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "lang/arrays.h"
#include "lang/bulk.h"
#include "value/compare.h"

enum { SHORT_TEXT = 16 };

static struct ovid_text_cursor *cursor_for(struct ovid_evaluator *ev, struct ovid_value text)
{
    uint32_t held = OVID_MIN(ev->cursors_used, OVID_COUNT(ev->cursors));

    for (uint32_t i = 0; i < held; i++)
        if (ev->cursors[i].text == text.text && ev->cursors[i].size == text.size)
            return &ev->cursors[i];
    struct ovid_text_cursor *cursor = &ev->cursors[ev->cursors_used++ % OVID_COUNT(ev->cursors)];
    *cursor = (struct ovid_text_cursor){.text = text.text,
                                        .size = text.size,
                                        .length = (uint32_t)ovid_utf8_length(text.text, text.size)};
    return cursor;
}

uint32_t ovid_length(struct ovid_evaluator *ev, struct ovid_value value)
{
    if (value.type != OVID_TEXT)
        return value.size;
    return value.size < SHORT_TEXT ? (uint32_t)ovid_utf8_length(value.text, value.size)
                                   : cursor_for(ev, value)->length;
}

uint32_t ovid_text_offset(struct ovid_evaluator *ev, struct ovid_value text, uint32_t index)
{
    struct ovid_text_cursor unsaved = {0},
                            *cursor = text.size < SHORT_TEXT ? &unsaved : cursor_for(ev, text);

    if (text.type != OVID_TEXT || cursor->length == text.size)
        return index;
    for (; cursor->index > index; cursor->index--)
        cursor->offset = (uint32_t)ovid_utf8_previous(text.text, cursor->offset);
    const char *at = text.text + cursor->offset;
    for (; cursor->index < index; cursor->index++)
        ovid_utf8_next(&at, text.text + text.size);
    cursor->offset = (uint32_t)(at - text.text);
    return cursor->offset;
}

OVID_COLD static struct ovid_value missing_key(struct ovid_evaluator *ev, struct ovid_value dict,
                                               struct ovid_value key)
{
    struct ovid_suggestion suggestion = {
        .typed = key.type == OVID_TEXT ? ovid_as_c_string(&ev->arena, key) : ""};

    for (uint32_t i = 0; i < dict.size; i++)
        if (dict.dict->keys[i].type == OVID_TEXT)
            ovid_suggest(&suggestion, dict.dict->keys[i].text, dict.dict->keys[i].size);
    ovid_error(ev, "there is no key %s", ovid_show(ev, key));
    if (suggestion.best[0] && key.type == OVID_TEXT)
        return ovid_advise(ev, "did you mean `%s`?", suggestion.best);
    return ovid_advise(ev, "the keys are %s", ovid_show(ev, ovid_list(dict.dict->keys, dict.size)));
}

/* The position that `key` names in a sequence, or -1 with a fault. */
static int64_t position(struct ovid_evaluator *ev, struct ovid_value sequence,
                        struct ovid_value key)
{
    if (!ovid_has_items(sequence) && !ovid_is_string(sequence)) {
        ovid_error(ev, "%s has no part %s: it is %s", ovid_type_name(sequence), ovid_show(ev, key),
                   ovid_show(ev, sequence));
        return -1;
    }
    if (!ovid_is_integer(key)) {
        ovid_error(ev, "%s takes an int as its index, not %s", ovid_type_name(sequence),
                   ovid_show(ev, key));
        if (sequence.type == OVID_TEXT && key.type == OVID_TEXT)
            ovid_advise(ev, "read fields from text with `parse_json` or `parse_csv` first");
        if (ovid_is_array(sequence) && key.type == OVID_TEXT)
            ovid_advise(ev, "an array has the fields `shape` and `dtype`");
        return -1;
    }
    uint32_t length = ovid_length(ev, sequence);
    ovid_wide index = ovid_as_wide(key);
    if (index < -(ovid_wide)length || index >= length) {
        ovid_error(ev, "index %s is outside %s of length %u", ovid_show(ev, key),
                   ovid_type_name(sequence), length);
        return -1;
    }
    return (int64_t)(index < 0 ? index + length : index);
}

static struct ovid_value text_range(struct ovid_evaluator *ev, struct ovid_value text,
                                    uint32_t start, uint32_t stop)
{
    uint32_t from = ovid_text_offset(ev, text, start);

    text.size = ovid_text_offset(ev, text, stop) - from;
    text.text += from;
    return text;
}

/* As in image[y, x]. */
static bool is_path(struct ovid_value container, struct ovid_value key)
{
    return ovid_is_array(container) && key.type == OVID_LIST && key.size > 1;
}

struct ovid_value ovid_index(struct ovid_evaluator *ev, struct ovid_value container,
                             struct ovid_value key)
{
    if (is_path(container, key)) {
        for (uint32_t i = 0; i < key.size && ovid_is_set(container); i++)
            container = ovid_index(ev, container, key.items[i]);
        return container;
    }
    if (container.type == OVID_DICT) {
        const struct ovid_value *found = ovid_dict_find(container.dict, key);
        return found ? *found : missing_key(ev, container, key);
    }
    if (ovid_is_array(container) && ovid_equal(key, ovid_string("shape")))
        return ovid_shape_of(ev, container.array);
    if (ovid_is_array(container) && ovid_equal(key, ovid_string("dtype")))
        return ovid_element_name(container.array->element);
    int64_t at = position(ev, container, key);
    if (at < 0)
        return ovid_unset();
    if (ovid_has_items(container))
        return ovid_item_in(&ev->arena, container, (uint32_t)at);
    if (container.type == OVID_BYTES)
        return ovid_int((unsigned char)container.text[at]);
    return text_range(ev, container, (uint32_t)at, (uint32_t)at + 1);
}

static int64_t slice_bound(struct ovid_value bound, int64_t length, bool backwards, bool is_start)
{
    int64_t low = -backwards, high = length - backwards;

    if (!ovid_is_integer(bound))
        return is_start == backwards ? high : low;
    ovid_wide at = ovid_as_wide(bound) + (ovid_as_wide(bound) < 0 ? length : 0);
    return (int64_t)OVID_MIN(OVID_MAX(at, low), high);
}

static struct ovid_value stride(struct ovid_evaluator *ev, struct ovid_value container,
                                int64_t start, int64_t count, int64_t step)
{
    struct ovid_value all = ovid_to_list(ev, container),
                      *items = ovid_is_set(all) ? ovid_new_items(ev, count) : NULL;
    size_t mark = ev->scratch.size;

    if (!items)
        return ovid_unset();
    for (int64_t i = 0; i < count; i++) {
        items[i] = all.items[start + i * step];
        if (container.type == OVID_TEXT)
            ovid_buffer_add(&ev->scratch, items[i].text, items[i].size);
        else if (container.type == OVID_BYTES)
            ovid_buffer_putc(&ev->scratch, (char)items[i].i);
    }
    if (container.type == OVID_LIST)
        return ovid_list(items, count);
    struct ovid_value text = ovid_take_text(ev, mark);
    text.type = ovid_is_set(text) ? container.type : OVID_UNSET;
    return text;
}

struct ovid_value ovid_slice(struct ovid_evaluator *ev, struct ovid_value container,
                             const struct ovid_value *bounds)
{
    if (!ovid_has_items(container) && !ovid_is_string(container))
        return ovid_error(ev, "%s cannot be sliced: it is %s", ovid_type_name(container),
                          ovid_show(ev, container));
    for (int i = 0; i < 3; i++)
        if (bounds[i].type > OVID_UINT)
            return ovid_error(ev, "a slice takes ints, not %s", ovid_show(ev, bounds[i]));
    int64_t step = !ovid_is_integer(bounds[2])
                       ? 1
                       : (int64_t)OVID_MAX(OVID_MIN(ovid_as_wide(bounds[2]), INT32_MAX), INT32_MIN);
    if (step == 0)
        return ovid_error(ev, "a slice's step cannot be 0");

    int64_t length = ovid_length(ev, container);
    int64_t start = slice_bound(bounds[0], length, step < 0, true),
            stop = slice_bound(bounds[1], length, step < 0, false);
    int64_t count = OVID_MAX((stop - start + step + (step < 0 ? 1 : -1)) / step, 0);
    if (container.type == OVID_ARRAY)
        return ovid_array_rows(ev, container.array, start, count, step);
    if (count == 0) {
        container.size = 0;
        return container;
    }
    if (step != 1)
        return stride(ev, container, start, count, step);
    return container.type == OVID_LIST ? ovid_list(container.items + start, count)
                                       : text_range(ev, container, (uint32_t)start, (uint32_t)stop);
}

static struct ovid_value replace_part(struct ovid_evaluator *ev, struct ovid_value container,
                                      const struct ovid_value *keys, uint32_t count,
                                      struct ovid_value part)
{
    if (count > 1) {
        struct ovid_value inner = ovid_index(ev, container, keys[0]);
        part = ovid_is_set(inner) ? replace_part(ev, inner, keys + 1, count - 1, part) : inner;
        if (!ovid_is_set(part))
            return part;
    }
    if (is_path(container, keys[0]))
        return replace_part(ev, container, keys[0].items, keys[0].size, part);
    if (container.type == OVID_DICT) {
        struct ovid_dict *dict = ovid_dict_clone(&ev->arena, container.dict);
        ovid_dict_put(&ev->arena, dict, keys[0], part);
        return ovid_bounded(ev, ovid_dict_value(dict));
    }
    if (ovid_is_string(container)) {
        ovid_error(ev, "a part of text cannot be set");
        return ovid_advise(ev, "build it from slices: s[:i] + \"x\" + s[i + 1:]");
    }
    if (container.type == OVID_ARRAY && container.array->is_list &&
        !ovid_is_set(container = ovid_to_list(ev, container)))
        return container;
    int64_t at = position(ev, container, keys[0]);
    if (container.type == OVID_ARRAY && at >= 0)
        return ovid_array_with_row(ev, container.array, (uint32_t)at, part);
    struct ovid_value *items = at < 0 ? NULL : ovid_new_items(ev, container.size);
    if (!items)
        return ovid_unset();
    memcpy(items, container.items, container.size * sizeof *items);
    items[at] = part;
    return ovid_bounded(ev, ovid_list(items, container.size));
}

struct ovid_value ovid_set_part(struct ovid_evaluator *ev, const struct ovid_node *target,
                                struct ovid_value whole, struct ovid_value part)
{
    struct ovid_value *keys = ovid_items(&ev->arena, target->count), old = whole;

    for (uint32_t i = 0; i < target->count; i++)
        if (!ovid_is_set(keys[i] = ovid_evaluate(ev, target->kids[i])))
            return keys[i];
    /* A misspelt field would add a key that the subject ignores, and the relation would pass. */
    for (uint32_t i = 0; ovid_last_kid(target)->keyword && i < target->count; i++) {
        bool could_add = i + 1 == target->count && old.type == OVID_DICT;
        if (ovid_is_set(old = ovid_index(ev, old, keys[i])))
            continue;
        if (could_add)
            ovid_advise(ev, "%s%s add a key, set [%s]", ev->fault.hint,
                        strchr(ev->fault.hint, 0)[-1] == '?' ? " To" : "; to",
                        ovid_show(ev, keys[i]));
        return ovid_placed(ev, target->kids[i], old);
    }
    return ovid_placed(ev, target, replace_part(ev, whole, keys, target->count, part));
}

struct ovid_value ovid_to_list(struct ovid_evaluator *ev, struct ovid_value value)
{
    if (value.type == OVID_LIST || !ovid_is_set(value))
        return value;
    if (value.type == OVID_DICT)
        return ovid_list(value.dict->keys, value.size);
    if (value.type == OVID_ARRAY) {
        struct ovid_value *rows = ovid_new_items(ev, value.size);
        for (uint32_t i = 0; rows && i < value.size; i++)
            rows[i] = ovid_item_in(&ev->arena, value, i);
        return rows ? ovid_list(rows, value.size) : ovid_unset();
    }
    if (!ovid_is_string(value)) {
        ovid_error(ev, "expected a list, text or dict, found %s: %s", ovid_type_name(value),
                   ovid_show(ev, value));
        return ovid_is_integer(value) ? ovid_advise(ev, "to count up to it, use `range`")
                                      : ovid_unset();
    }
    uint32_t length = ovid_length(ev, value);
    struct ovid_value *items = ovid_new_items(ev, length);
    const char *at = value.text;
    for (uint32_t i = 0; items && i < length; i++) {
        const char *start = at;
        if (value.type == OVID_TEXT)
            ovid_utf8_next(&at, value.text + value.size);
        items[i] = value.type == OVID_TEXT ? ovid_text(start, (size_t)(at - start))
                                           : ovid_int((unsigned char)at[i]);
    }
    return items ? ovid_list(items, length) : ovid_unset();
}

struct ovid_value ovid_contains(struct ovid_evaluator *ev, struct ovid_value container,
                                struct ovid_value part)
{
    if (container.type == OVID_DICT)
        return ovid_bool(ovid_dict_find(container.dict, part));
    if (ovid_is_string(container) && part.type == container.type)
        return ovid_bool(!part.size || (container.size && memmem(container.text, container.size,
                                                                 part.text, part.size)));
    if (container.type == OVID_TEXT || (container.type == OVID_BYTES && !ovid_is_integer(part)))
        return ovid_error(ev, "cannot look for %s in %s: %s", ovid_type_name(part),
                          ovid_type_name(container), ovid_show(ev, part));
    if (!ovid_is_array(container) || !ovid_is_number(part))
        container = ovid_to_list(ev, container);
    for (uint32_t i = 0; i < ovid_flat_count(container); i++)
        if (ovid_equal(ovid_flat(container, i), part))
            return ovid_bool(true);
    return ovid_is_set(container) ? ovid_bool(false) : container;
}
