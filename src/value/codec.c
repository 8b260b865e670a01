#include "value/codec.h"

#include "value/array.h"

static void encode_array(struct ovid_buffer *out, const struct ovid_array *array)
{
    ovid_buffer_add(out, (uint8_t[]){array->element, array->rank, array->is_list}, 3);
    ovid_buffer_add(out, array->shape, array->rank * sizeof *array->shape);
    ovid_buffer_add(out, array->data, ovid_array_bytes(array));
    ovid_encode(out, array->origin);
}

void ovid_encode(struct ovid_buffer *out, struct ovid_value value)
{
    if (value.type == OVID_ARRAY) {
        ovid_buffer_add(out, &(struct ovid_value){.type = OVID_ARRAY}, sizeof value);
        encode_array(out, value.array);
        return;
    }
    if (value.type == OVID_FUNCTION)
        value = ovid_none();
    ovid_buffer_add(out, &value, sizeof value);
    if (ovid_is_string(value)) {
        ovid_buffer_add(out, value.text, value.size);
        return;
    }
    for (uint32_t i = 0; i < value.size; i++) {
        if (value.type == OVID_DICT)
            ovid_encode(out, value.dict->keys[i]);
        ovid_encode(out, value.type == OVID_DICT ? value.dict->values[i] : value.items[i]);
    }
}

void ovid_read_raw(struct ovid_reader *reader, void *into, size_t size)
{
    reader->damaged |= size > (size_t)(reader->end - reader->at);
    if (reader->damaged) {
        memset(into, 0, size);
        return;
    }
    memcpy(into, reader->at, size);
    reader->at += size;
}

static struct ovid_value decode_array(struct ovid_reader *reader, struct ovid_arena *arena)
{
    uint8_t head[3];

    ovid_read_raw(reader, head, sizeof head);
    struct ovid_array model = {.element = head[0], .rank = head[1], .is_list = head[2]};
    ovid_read_raw(reader, model.shape, OVID_MIN(model.rank, OVID_MAX_RANK) * sizeof *model.shape);
    struct ovid_array *array = reader->damaged ? NULL : ovid_array_new(arena, model);
    if (array) {
        ovid_read_raw(reader, array->data, ovid_array_bytes(array));
        array->origin = ovid_decode(reader, arena);
    }
    reader->damaged |= !array;
    return reader->damaged ? ovid_none() : ovid_array_value(array);
}

struct ovid_value ovid_decode(struct ovid_reader *reader, struct ovid_arena *arena)
{
    struct ovid_value value;

    ovid_read_raw(reader, &value, sizeof value);
    reader->damaged |= value.type >= OVID_FUNCTION ||
                       value.size > (size_t)(reader->end - reader->at) ||
                       (value.size && value.type < OVID_TEXT);
    if (reader->damaged)
        return ovid_none();

    if (ovid_is_string(value)) {
        value.text = ovid_arena_copy(arena, reader->at, value.size);
        reader->at += value.size;
    } else if (value.type == OVID_LIST) {
        struct ovid_value *items = ovid_items(arena, value.size);
        for (uint32_t i = 0; i < value.size; i++)
            items[i] = ovid_decode(reader, arena);
        value.items = items;
    } else if (value.type == OVID_DICT) {
        struct ovid_dict *dict = ovid_dict_new(arena);
        for (uint32_t i = 0; i < value.size; i++) {
            struct ovid_value key = ovid_decode(reader, arena);
            ovid_dict_put(arena, dict, key, ovid_decode(reader, arena));
        }
        value = ovid_dict_value(dict);
    } else if (value.type == OVID_ARRAY) {
        value = decode_array(reader, arena);
    }
    return value;
}
