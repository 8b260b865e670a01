#include "report/changes.h"

#include <math.h>

#include "report/text.h"
#include "value/array.h"
#include "value/compare.h"
#include "value/write.h"

enum { MOST_SHOWN = 4, DEEPEST = 8, WIDTH = 60 };

struct walk {
    struct ovid_buffer *out;
    struct ovid_value path[DEEPEST];
    size_t found;
};

void ovid_write_path(struct ovid_buffer *out, struct ovid_value path)
{
    for (uint32_t i = 0; i < path.size; i++) {
        ovid_buffer_putc(out, '[');
        ovid_write_brief(out, path.items[i], WIDTH);
        ovid_buffer_putc(out, ']');
    }
}

static bool same_shape(struct ovid_value a, struct ovid_value b)
{
    if (a.type != b.type || a.size != b.size)
        return false;
    return a.type == OVID_LIST ||
           (a.type == OVID_DICT &&
            ovid_equal(ovid_list(a.dict->keys, a.size), ovid_list(b.dict->keys, b.size)));
}

static void begin_change(struct walk *walk, uint32_t depth)
{
    ovid_buffer_puts(walk->out, walk->found > 1 ? ", " : "");
    ovid_write(walk->out, walk->path[0], OVID_STR);
    ovid_write_path(walk->out, ovid_list(walk->path + 1, depth - 1));
}

static bool is_reversed(struct ovid_value before, struct ovid_value after)
{
    bool reversed = before.type == OVID_LIST && same_shape(before, after) && before.size > 2;

    for (uint32_t i = 0; reversed && i < before.size; i++)
        reversed = ovid_alike(before.items[i], after.items[before.size - 1 - i], OVID_IDENTICAL);
    return reversed;
}

/* False unless one list is the other with a stretch put in. */
static bool write_insertion(struct ovid_buffer *out, struct ovid_value before,
                            struct ovid_value after)
{
    struct ovid_value shorter = before.size < after.size ? before : after,
                      longer = before.size < after.size ? after : before;
    uint32_t extra = longer.size - shorter.size, at = 0;

    if (before.type != OVID_LIST || after.type != OVID_LIST || !extra || !shorter.size)
        return false;
    while (at < shorter.size && ovid_alike(shorter.items[at], longer.items[at], OVID_IDENTICAL))
        at++;
    if (!ovid_alike(ovid_list(shorter.items + at, shorter.size - at),
                    ovid_list(longer.items + at + extra, shorter.size - at), OVID_IDENTICAL))
        return false;
    ovid_buffer_puts(out, before.size < after.size ? "added " : "removed ");
    ovid_write_brief(out, ovid_list(longer.items + at, extra), (size_t)2 * WIDTH);
    ovid_buffer_printf(out, " at %u", at);
    return true;
}

static void write_change(struct ovid_buffer *out, struct ovid_value before, struct ovid_value after)
{
    ovid_write_brief(out, before, WIDTH);
    ovid_buffer_puts(out, " -> ");
    ovid_write_brief(out, after, WIDTH);
}

/* Two summaries would look alike, so say how the elements differ. False for other values. */
static bool write_elements(struct ovid_buffer *out, struct ovid_value before,
                           struct ovid_value after)
{
    if (before.type != OVID_ARRAY || after.type != OVID_ARRAY ||
        before.array->element != after.array->element ||
        !ovid_same_shape(before.array, after.array))
        return false;
    uint32_t count = 0, first = 0, stride = before.array->count;
    long double widest = 0;
    for (uint32_t i = 0; i < before.array->count; i++) {
        struct ovid_value old = ovid_flat(before, i), new = ovid_flat(after, i);
        if (!ovid_alike(old, new, OVID_IDENTICAL)) {
            first = count++ ? first : i;
            widest = fmaxl(widest, fabsl(ovid_as_long_double(new) - ovid_as_long_double(old)));
        }
    }
    if (count != 1) {
        ovid_buffer_puts(out, ": ");
        ovid_write_number(out, count);
        ovid_buffer_puts(out, " of ");
        ovid_write_count(out, before.array->count, "element");
        ovid_buffer_printf(out, ", by up to %Lg", widest);
        return true;
    }
    for (unsigned i = 0; i < before.array->rank; i++) {
        stride /= before.array->shape[i];
        ovid_buffer_printf(out, "[%u]", first / stride % before.array->shape[i]);
    }
    ovid_buffer_puts(out, ": ");
    write_change(out, ovid_flat(before, first), ovid_flat(after, first));
    return true;
}

static void compare(struct walk *walk, uint32_t depth, struct ovid_value before,
                    struct ovid_value after)
{
    if (ovid_alike(before, after, OVID_IDENTICAL))
        return;
    if (depth < DEEPEST && same_shape(before, after) && !is_reversed(before, after)) {
        bool list = before.type == OVID_LIST;
        for (uint32_t i = 0; i < before.size; i++) {
            walk->path[depth] = list ? ovid_int(i) : before.dict->keys[i];
            compare(walk, depth + 1, list ? before.items[i] : before.dict->values[i],
                    list ? after.items[i] : after.dict->values[i]);
        }
    } else if (depth && walk->found++ < MOST_SHOWN) {
        begin_change(walk, depth);
        if (write_elements(walk->out, before, after))
            return;
        ovid_buffer_puts(walk->out, ": ");
        if (is_reversed(before, after)) {
            ovid_buffer_puts(walk->out, "reversed");
        } else if (!write_insertion(walk->out, before, after)) {
            write_change(walk->out, before, after);
        }
    }
}

void ovid_write_changes(struct ovid_buffer *out, struct ovid_value before, struct ovid_value after)
{
    struct walk walk = {.out = out};

    compare(&walk, 0, before, after);
    if (!walk.found)
        ovid_buffer_puts(out, "nothing");
    else if (walk.found > MOST_SHOWN)
        ovid_buffer_printf(out, " and %zu more", walk.found - MOST_SHOWN);
}
