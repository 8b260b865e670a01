#include "api/value.h"

#include <stdio.h>

#include "api/host.h"
#include "value/array.h"
#include "value/write.h"

struct ovid_value ovid_value_export(struct ovid_arena *arena, struct ovid_value value)
{
    return ovid_unpack(arena, value);
}

ovid_kind ovid_value_kind(const ovid_value *value)
{
    switch (value ? value->type : OVID_UNSET) {
    case OVID_NONE: return OVID_KIND_NONE;
    case OVID_BOOL: return OVID_KIND_BOOL;
    case OVID_INT:
    case OVID_UINT: return OVID_KIND_INT;
    case OVID_FLOAT: return OVID_KIND_FLOAT;
    case OVID_TEXT: return OVID_KIND_TEXT;
    case OVID_BYTES: return OVID_KIND_BYTES;
    case OVID_LIST: return OVID_KIND_LIST;
    case OVID_DICT: return OVID_KIND_DICT;
    default: return OVID_KIND_MISSING;
    }
}

bool ovid_value_int64(const ovid_value *value, int64_t *number)
{
    if (!value || !ovid_is_integer(*value) || value->type == OVID_UINT)
        return false;
    *number = value->i;
    return true;
}

bool ovid_value_uint64(const ovid_value *value, uint64_t *number)
{
    if (!value || !ovid_is_integer(*value) || ovid_as_wide(*value) < 0)
        return false;
    *number = value->u;
    return true;
}

bool ovid_value_double(const ovid_value *value, double *number)
{
    if (!value || !ovid_is_number(*value))
        return false;
    *number = ovid_as_double(*value);
    return true;
}

const char *ovid_value_text(const ovid_value *value)
{
    return value && ovid_is_string(*value) ? value->text : NULL;
}

size_t ovid_value_size(const ovid_value *value)
{
    return ovid_value_kind(value) >= OVID_KIND_TEXT ? value->size : 0;
}

const ovid_value *ovid_value_item(const ovid_value *value, size_t index)
{
    if (index >= ovid_value_size(value) || ovid_is_string(*value))
        return NULL;
    return value->type == OVID_LIST ? &value->items[index] : &value->dict->values[index];
}

const ovid_value *ovid_value_key(const ovid_value *value, size_t index)
{
    return ovid_value_kind(value) == OVID_KIND_DICT && index < value->size
               ? &value->dict->keys[index]
               : NULL;
}

const ovid_value *ovid_value_field(const ovid_value *value, const char *name)
{
    return ovid_value_kind(value) == OVID_KIND_DICT ? ovid_dict_find(value->dict, ovid_string(name))
                                                    : NULL;
}

struct formatting {
    const ovid_value *value;
    struct ovid_buffer text;
};

static bool format(const struct ovid_host *host OVID_UNUSED, void *context)
{
    struct formatting *formatting = context;

    ovid_write(&formatting->text, *formatting->value, OVID_SPEC);
    return true;
}

size_t ovid_value_format(const ovid_value *value, char *buffer, size_t capacity)
{
    struct formatting formatting = {.value = value};

    if (value)
        ovid_as_guest(format, &formatting);
    size_t size = (size_t)snprintf(buffer, capacity, "%s", ovid_buffer_text(&formatting.text));
    ovid_buffer_free(&formatting.text);
    return size;
}
