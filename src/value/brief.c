/* Shortens a value for a person to read. Only text is cut in the middle: a part of a number would
 * read as another number, and each count follows the list or record that it counts. */
#include "value/write.h"

#include "base/utf8.h"

enum { NARROWEST = 24, DEEPEST = 4, SEPARATOR = sizeof ", " - 1, COUNT = sizeof " ... (9 items)" };

static void write_brief(struct ovid_buffer *out, struct ovid_value value, size_t width,
                        unsigned depth);

static size_t size_of(struct ovid_buffer *out, struct ovid_value value)
{
    size_t start = out->size;

    ovid_write(out, value, OVID_SPEC);
    size_t size = out->size - start;
    out->size = start;
    return size;
}

static void cut_text(struct ovid_buffer *out, struct ovid_value value, size_t width)
{
    struct ovid_buffer whole = {0};

    ovid_write(&whole, value, OVID_SPEC);
    const char *text = ovid_buffer_text(&whole);
    ovid_buffer_printf(out, "%.*s ... %s (%u bytes)", (int)ovid_utf8_boundary(text, width * 2 / 3),
                       text, text + ovid_utf8_boundary(text, whole.size - width / 4), value.size);
    ovid_buffer_free(&whole);
}

/* The first and the last item are always there, and as many beside them as fit. */
static void cut_list(struct ovid_buffer *out, struct ovid_value list, size_t width, unsigned depth)
{
    uint32_t head = 1, tail = list.size - 1;

    for (size_t used = size_of(out, list.items[0]); head < tail; head++)
        if ((used += SEPARATOR + size_of(out, list.items[head])) > width * 2 / 3)
            break;
    for (size_t used = size_of(out, list.items[tail]); head < tail; tail--)
        if ((used += SEPARATOR + size_of(out, list.items[tail - 1])) > width / 4)
            break;
    for (uint32_t i = 0; i < list.size; i = i + 1 == head ? OVID_MAX(tail, head) : i + 1) {
        ovid_buffer_puts(out, !i ? "[" : i == tail && head < tail ? ", ... " : ", ");
        write_brief(out, list.items[i], OVID_MAX(i < head ? width * 2 / 3 : width / 4, NARROWEST),
                    depth + 1);
    }
    ovid_buffer_putc(out, ']');
    if (head < tail)
        ovid_buffer_printf(out, " (%u items)", list.size);
}

/* The long fields share what the others leave. Naming every field is worth going past the width. */
static void cut_record(struct ovid_buffer *out, const struct ovid_dict *dict, size_t width,
                       unsigned depth)
{
    size_t start = out->size, used = 0, long_fields = 0,
           fair = OVID_MAX(width / dict->size, NARROWEST);

    for (uint32_t i = 0; i < dict->size && used < width; i++) {
        size_t size = size_of(out, dict->values[i]);
        long_fields += size > fair;
        used += size_of(out, dict->keys[i]) + SEPARATOR + SEPARATOR + (size > fair ? 0 : size);
    }
    size_t share =
        used < width && long_fields ? OVID_MAX((width - used) / long_fields, fair) : fair;
    for (uint32_t i = 0; i < dict->size; i++) {
        if (out->size - start > width * 3 / 2) {
            ovid_buffer_printf(out, ", ...} (%u fields)", dict->size);
            return;
        }
        ovid_buffer_puts(out, i ? ", " : "{");
        write_brief(out, dict->keys[i], fair, depth + 1);
        ovid_buffer_puts(out, ": ");
        write_brief(out, dict->values[i], share, depth + 1);
    }
    ovid_buffer_putc(out, '}');
}

static void write_brief(struct ovid_buffer *out, struct ovid_value value, size_t width,
                        unsigned depth)
{
    size_t start = out->size;

    ovid_write(out, value, OVID_SPEC);
    if (out->size - start <= width + COUNT || !value.size || value.type == OVID_ARRAY)
        return;
    out->size = start;
    if (ovid_is_string(value))
        cut_text(out, value, width);
    else if (depth == DEEPEST)
        ovid_buffer_puts(out, value.type == OVID_LIST ? "[...]" : "{...}");
    else if (value.type == OVID_LIST)
        cut_list(out, value, width, depth);
    else
        cut_record(out, value.dict, width, depth);
}

void ovid_write_brief(struct ovid_buffer *out, struct ovid_value value, size_t width)
{
    write_brief(out, value, width, 0);
}
