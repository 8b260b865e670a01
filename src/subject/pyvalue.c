#include "subject/pyvalue.h"

#include <endian.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "value/array.h"
#include "value/codec.h"

enum { DIGIT_BITS = 15, MOST_DIGITS = 5 };

/* The letter of each element type, for Python's `struct` and for NumPy. */
#define ELEMENT_CODES "?BHIQbhiqfd"

static void put_header(struct ovid_buffer *out, char type, uint32_t word)
{
    char *room = ovid_buffer_room(out, 1 + sizeof word);

    word = htole32(word);
    room[0] = type;
    memcpy(room + 1, &word, sizeof word);
    out->size += 1 + sizeof word;
}

static void write_long(struct ovid_buffer *out, ovid_wide number)
{
    uint16_t digits[MOST_DIGITS];
    int32_t count = 0;

    for (ovid_wide rest = number < 0 ? -number : number; rest; rest >>= DIGIT_BITS)
        digits[count++] = htole16((uint16_t)(rest & ((1 << DIGIT_BITS) - 1)));
    put_header(out, 'l', (uint32_t)(number < 0 ? -count : count));
    ovid_buffer_add(out, digits, count * sizeof *digits);
}

/* A byte that is not UTF-8 travels as the surrogate that stands for it in Python. */
static void write_text(struct ovid_buffer *out, struct ovid_value text)
{
    struct ovid_buffer spelt = {0};

    for (const char *stray; text.size && (stray = ovid_utf8_invalid(text.text, text.size));) {
        unsigned char byte = (unsigned char)*stray;
        ovid_buffer_add(&spelt, text.text, (size_t)(stray - text.text));
        ovid_buffer_add(&spelt, (unsigned char[]){0xED, 0xB0 | byte >> 6, 0x80 | (byte & 0x3F)}, 3);
        text = ovid_text(stray + 1, text.size - (size_t)(stray + 1 - text.text));
    }
    put_header(out, 'u', (uint32_t)spelt.size + text.size);
    ovid_buffer_add(out, spelt.data, spelt.size);
    ovid_buffer_add(out, text.text, text.size);
    ovid_buffer_free(&spelt);
}

static void write_array(struct ovid_buffer *out, const struct ovid_array *array)
{
    put_header(out, '(', 3);
    write_text(out, ovid_text(&ELEMENT_CODES[array->element], 1));
    put_header(out, '(', array->rank);
    for (unsigned i = 0; i < array->rank; i++)
        put_header(out, 'i', array->shape[i]);
    put_header(out, 's', (uint32_t)ovid_array_bytes(array));
    ovid_buffer_add(out, array->data, ovid_array_bytes(array));
}

static void write_value(struct ovid_buffer *out, struct ovid_value value, bool is_key, bool *arrays)
{
    switch (value.type) {
    case OVID_BOOL: ovid_buffer_putc(out, value.i ? 'T' : 'F'); break;
    case OVID_INT:
    case OVID_UINT:
        if (value.type == OVID_INT && value.i == (int32_t)value.i)
            put_header(out, 'i', (uint32_t)value.i);
        else
            write_long(out, ovid_as_wide(value));
        break;
    case OVID_FLOAT:
        ovid_buffer_putc(out, 'g');
        ovid_buffer_add(out, &(uint64_t){htole64(value.u)}, sizeof value.u);
        break;
    case OVID_TEXT: write_text(out, value); break;
    case OVID_BYTES:
        put_header(out, 's', value.size);
        ovid_buffer_add(out, value.text, value.size);
        break;
    case OVID_ARRAY:
        if (!is_key) {
            *arrays = true;
            write_array(out, value.array);
            break;
        }
        put_header(out, '(', value.size);
        for (uint32_t i = 0; i < value.size; i++)
            write_value(out, ovid_item(value, i, &(struct ovid_array){0}), is_key, arrays);
        break;
    case OVID_LIST:
        put_header(out, is_key ? '(' : '[', value.size);
        for (uint32_t i = 0; i < value.size; i++)
            write_value(out, value.items[i], is_key, arrays);
        break;
    case OVID_DICT:
        ovid_buffer_putc(out, '{');
        for (uint32_t i = 0; i < value.size; i++) {
            write_value(out, value.dict->keys[i], true, arrays);
            write_value(out, value.dict->values[i], false, arrays);
        }
        ovid_buffer_putc(out, '0');
        break;
    default: ovid_buffer_putc(out, 'N');
    }
}

void ovid_write_pyvalue(struct ovid_buffer *out, struct ovid_value value, bool *arrays)
{
    write_value(out, value, false, arrays);
}

struct parser {
    struct ovid_reader reader;
    struct ovid_evaluator *ev;
    bool too_large;
};

static int32_t read_word(struct parser *parser)
{
    uint32_t word;

    ovid_read_raw(&parser->reader, &word, sizeof word);
    return (int32_t)le32toh(word);
}

/* Nothing that is counted takes less than a byte. */
static uint32_t read_count(struct parser *parser)
{
    uint32_t count = (uint32_t)read_word(parser);

    parser->reader.damaged |= count > (size_t)(parser->reader.end - parser->reader.at);
    return parser->reader.damaged ? 0 : count;
}

static struct ovid_value read_long(struct parser *parser)
{
    int32_t count = read_word(parser);
    ovid_wide number = 0;

    for (int i = 0; i < llabs(count) && i <= MOST_DIGITS; i++) {
        uint16_t digit;
        ovid_read_raw(&parser->reader, &digit, sizeof digit);
        number |= (ovid_wide)le16toh(digit) << (DIGIT_BITS * i);
    }
    number = count < 0 ? -number : number;
    parser->too_large |= llabs(count) > MOST_DIGITS || !ovid_wide_fits(number);
    parser->reader.damaged |= parser->too_large;
    return ovid_integer(number);
}

static struct ovid_value read_string(struct parser *parser, enum ovid_type type)
{
    uint32_t size = read_count(parser), kept = 0;
    unsigned char *bytes =
        (unsigned char *)ovid_arena_copy(&parser->ev->arena, parser->reader.at, size);

    parser->reader.at += size;
    if (type == OVID_BYTES || !memchr(bytes, 0xED, size))
        kept = size;
    for (uint32_t at = kept; at < size; at++) {
        bool stray = at + 2 < size && bytes[at] == 0xED && (bytes[at + 1] & 0xFE) == 0xB2;
        bytes[kept++] =
            (unsigned char)(stray ? bytes[at + 1] << 6 | (bytes[at + 2] & 0x3F) : bytes[at]);
        at += stray ? 2 : 0;
    }
    return (struct ovid_value){.type = type, .size = kept, .text = (char *)bytes};
}

static struct ovid_value read_value(struct parser *parser, unsigned depth);

/* The rest of (..., type, shape, bytes). The ellipsis is no value that a function can return. */
static struct ovid_value read_array(struct parser *parser, unsigned depth)
{
    struct ovid_value name = read_value(parser, depth), shape = read_value(parser, depth),
                      bytes = read_value(parser, depth);
    struct ovid_array *array = OVID_NEW(&parser->ev->arena, struct ovid_array, 1);
    bool sound = name.type == OVID_TEXT && shape.type == OVID_LIST && shape.size <= OVID_MAX_RANK &&
                 bytes.type == OVID_BYTES;

    if (sound) {
        *array = (struct ovid_array){
            .data = (char *)bytes.text,
            .element = (uint8_t)ovid_word_index(OVID_ELEMENT_NAMES, name.text, name.size),
            .rank = (uint8_t)shape.size,
            .is_list = true};
        for (uint32_t i = 0; i < shape.size; i++)
            array->shape[i] = (uint32_t)shape.items[i].u;
    }
    parser->reader.damaged |=
        !sound || !ovid_array_measure(array) || ovid_array_bytes(array) != bytes.size;
    return parser->reader.damaged ? ovid_none() : ovid_array_value(array);
}

static struct ovid_value read_value(struct parser *parser, unsigned depth)
{
    struct ovid_reader *reader = &parser->reader;
    struct ovid_arena *arena = &parser->ev->arena;
    struct ovid_value value = {.type = OVID_FLOAT};
    char type;

    reader->damaged |= depth > OVID_MAX_DEPTH;
    ovid_read_raw(reader, &type, 1);
    switch (type) {
    case 'N': return ovid_none();
    case 'T':
    case 'F': return ovid_bool(type == 'T');
    case 'i': return ovid_int(read_word(parser));
    case 'l': return read_long(parser);
    case 'g':
        ovid_read_raw(reader, &value.u, sizeof value.u);
        value.u = le64toh(value.u);
        return value;
    case 'u': return read_string(parser, OVID_TEXT);
    case 's': return read_string(parser, OVID_BYTES);
    case '(':
    case '[': {
        uint32_t count = read_count(parser);
        if (count && *reader->at == '.') {
            reader->at++;
            return read_array(parser, depth + 1);
        }
        struct ovid_value *items = ovid_items(arena, count);
        for (uint32_t i = 0; i < count; i++)
            items[i] = read_value(parser, depth + 1);
        return ovid_list(items, count);
    }
    case '{': {
        struct ovid_dict *dict = ovid_dict_new(arena);
        while (!reader->damaged && reader->at < reader->end && *reader->at != '0') {
            struct ovid_value key = read_value(parser, depth + 1);
            ovid_dict_put(arena, dict, key, read_value(parser, depth + 1));
        }
        ovid_read_raw(reader, &type, 1);
        return ovid_dict_value(dict);
    }
    default: reader->damaged = true; return ovid_none();
    }
}

struct ovid_value ovid_read_pyvalue(struct ovid_evaluator *ev, const char *data, size_t size)
{
    struct parser parser = {{data, data + size, false}, ev, false};
    struct ovid_value value = read_value(&parser, 0);

    if (parser.too_large) {
        ovid_raise(ev, OVID_REJECTED, "the function returned an int that does not fit in 64 bits");
        return ovid_advise(ev, "return it as text or as a float, or narrow the inputs' ranges");
    }
    return parser.reader.damaged ? ovid_raise(ev, OVID_BROKEN, "Python's answer is damaged")
                                 : value;
}
