#include "value/value.h"

#include "value/array.h"
#include "value/compare.h"

/* Below this a scan beats hashing. */
enum { SMALL_DICT = 8 };

const char *ovid_type_name(struct ovid_value value)
{
    static const char names[][12] = {"nothing",  "None",       "a bool", "an int", "an int",
                                     "a float",  "text",       "bytes",  "a list", "a dict",
                                     "an array", "a function", "a run"};
    return names[value.type == OVID_ARRAY && value.array->is_list ? OVID_LIST : value.type];
}

struct ovid_value ovid_value_copy(struct ovid_arena *arena, struct ovid_value value)
{
    if (ovid_is_string(value)) {
        value.text = ovid_arena_copy(arena, value.text, value.size);
    } else if (value.type == OVID_LIST) {
        struct ovid_value *items = ovid_items(arena, value.size);
        for (uint32_t i = 0; i < value.size; i++)
            items[i] = ovid_value_copy(arena, value.items[i]);
        value.items = items;
    } else if (value.type == OVID_DICT) {
        struct ovid_dict *dict = ovid_dict_new(arena);
        for (uint32_t i = 0; i < value.size; i++)
            ovid_dict_put(arena, dict, ovid_value_copy(arena, value.dict->keys[i]),
                          ovid_value_copy(arena, value.dict->values[i]));
        value.dict = dict;
    } else if (value.type == OVID_ARRAY) {
        value.array = ovid_array_copy(arena, value.array);
    } else if (value.type == OVID_FUNCTION) {
        return ovid_none();
    }
    return value;
}

struct ovid_dict *ovid_dict_new(struct ovid_arena *arena)
{
    return OVID_NEW(arena, struct ovid_dict, 1);
}

/* The cell that holds `key`, or the empty one where it belongs. */
static uint32_t *cell_for(const struct ovid_dict *dict, struct ovid_value key)
{
    for (uint64_t at = ovid_value_hash(key);; at++) {
        uint32_t *cell = &dict->index[at & dict->mask];
        if (!*cell || ovid_alike(dict->keys[*cell - 1], key, OVID_AS_KEYS))
            return cell;
    }
}

const struct ovid_value *ovid_dict_find(const struct ovid_dict *dict, struct ovid_value key)
{
    if (dict->index) {
        uint32_t position = *cell_for(dict, key);
        return position ? &dict->values[position - 1] : NULL;
    }
    for (uint32_t i = 0; i < dict->size; i++)
        if (ovid_alike(dict->keys[i], key, OVID_AS_KEYS))
            return &dict->values[i];
    return NULL;
}

void ovid_dict_put(struct ovid_arena *arena, struct ovid_dict *dict, struct ovid_value key,
                   struct ovid_value value)
{
    const struct ovid_value *present = ovid_dict_find(dict, key);

    if (present) {
        dict->values[present - dict->values] = value;
        return;
    }
    uint32_t indexed = dict->size, key_count = dict->size;
    OVID_APPEND(arena, dict->keys, key_count, key);
    OVID_APPEND(arena, dict->values, dict->size, value);
    if (dict->size >= SMALL_DICT && 2 * dict->size > dict->mask) {
        dict->mask = 4 * dict->size - 1;
        dict->index = OVID_NEW(arena, uint32_t, dict->mask + 1);
        indexed = 0;
    }
    for (; dict->index && indexed < dict->size; indexed++)
        *cell_for(dict, dict->keys[indexed]) = indexed + 1;
}

struct ovid_dict *ovid_dict_clone(struct ovid_arena *arena, const struct ovid_dict *dict)
{
    struct ovid_dict *clone = ovid_dict_new(arena);

    for (uint32_t i = 0; i < dict->size; i++)
        ovid_dict_put(arena, clone, dict->keys[i], dict->values[i]);
    return clone;
}
