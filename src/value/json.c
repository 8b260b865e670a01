#include "value/json.h"

#include <json-c/json.h>

#include "base/files.h"
#include "value/number.h"

enum { MOST_OBJECTS = 2000000 };

struct conversion {
    struct ovid_arena *arena;
    bool saturated; /* json-c clamps a huge int to these limits without a word */
};

static struct ovid_value convert(struct conversion *conversion, struct json_object *json);

static struct ovid_value convert_object(struct conversion *conversion, struct json_object *json)
{
    struct ovid_dict *dict = ovid_dict_new(conversion->arena);
    struct json_object_iterator end = json_object_iter_end(json);

    for (struct json_object_iterator at = json_object_iter_begin(json);
         !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
        const char *key = json_object_iter_peek_name(&at);
        ovid_dict_put(conversion->arena, dict, ovid_text_copy(conversion->arena, key, strlen(key)),
                      convert(conversion, json_object_iter_peek_value(&at)));
    }
    return ovid_dict_value(dict);
}

static struct ovid_value convert(struct conversion *conversion, struct json_object *json)
{
    switch (json_object_get_type(json)) {
    case json_type_boolean: return ovid_bool(json_object_get_boolean(json));
    case json_type_double: return ovid_float(json_object_get_double(json));
    case json_type_int: {
        ovid_wide number = json_object_get_int64(json);
        if (number == INT64_MAX)
            number = json_object_get_uint64(json);
        conversion->saturated |= number == INT64_MIN || number == UINT64_MAX;
        return ovid_integer(number);
    }
    case json_type_string:
        return ovid_text_copy(conversion->arena, json_object_get_string(json),
                              (size_t)json_object_get_string_len(json));
    case json_type_array: {
        size_t count = json_object_array_length(json);
        struct ovid_value *items = ovid_items(conversion->arena, count);
        for (size_t i = 0; i < count; i++)
            items[i] = convert(conversion, json_object_array_get_idx(json, i));
        return ovid_list(items, count);
    }
    case json_type_object: return convert_object(conversion, json);
    default: return ovid_none();
    }
}

/* `text` is valid JSON. */
static bool check_integers(const char *text, size_t size, struct ovid_error *err)
{
    bool quoted = false;
    struct ovid_value ignored;

    for (size_t at = 0; at < size;) {
        size_t length = quoted ? 0 : ovid_scan_number(text + at, size - at);
        if (length && ovid_parse_integer(text + at, length, 10, &ignored) == OVID_TOO_LARGE)
            return ovid_fail(err, "the int %.*s does not fit in 64 bits", (int)OVID_MIN(length, 60),
                             text + at);
        quoted ^= text[at] == '"';
        at += length ? length : text[at] == '\\' ? 2 : 1;
    }
    return true;
}

/* json-c takes most of a kilobyte for each object, so a short text could use up all memory. A
 * brace inside a string counts too, which only makes the limit safe. */
static bool check_size(const char *text, size_t size, struct ovid_error *err)
{
    size_t objects = 0, commas = 0;

    for (size_t i = 0; size > MOST_OBJECTS && i < size; i++) {
        objects += text[i] == '{';
        commas += text[i] == ',' || text[i] == '[';
    }
    return (objects <= MOST_OBJECTS && commas <= OVID_MAX_ITEMS) ||
           ovid_fail(err, "a document can have at most %d objects and %d items", MOST_OBJECTS,
                     OVID_MAX_ITEMS);
}

bool ovid_json_parse(struct ovid_arena *arena, struct ovid_value text, struct ovid_value *value,
                     struct ovid_error *err)
{
    size_t bom = ovid_bom_size(text.text, text.size), size = text.size - bom;
    const char *start = text.text + bom;
    if (!check_size(start, size, err))
        return false;
    /* The tokener clears a stack of the depth that it allows, which would dwarf a short document.
     */
    struct json_tokener *tokener = json_tokener_new_ex((int)OVID_MIN(size, OVID_MAX_DEPTH) + 1);
    struct conversion conversion = {arena, false};

    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    struct json_object *json = json_tokener_parse_ex(tokener, start, (int)size);
    size_t end = json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        json =
            json_tokener_parse_ex(tokener, "", 1); /* only a NUL tells it that a number is over */
    enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);

    *value = convert(&conversion, json);
    json_object_put(json);
    if (error != json_tokener_success || end < size) {
        struct ovid_source source = {.text = start};
        return ovid_fail(err, "%s on line %u, at byte %zu",
                         error ? json_tokener_error_desc(error) : "more after the document",
                         ovid_place_line((struct ovid_place){&source, (uint32_t)end, 0}), end + 1);
    }
    return !conversion.saturated || check_integers(start, size, err);
}
