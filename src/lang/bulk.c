#include "lang/bulk.h"

#include "base/random.h"
#include "value/array.h"

enum { REMEMBERED = 128, WORTH_REMEMBERING = 512 };

struct ovid_bulk {
    struct ovid_value container;
    uint64_t bytes;
    uint64_t walked; /* parts that measuring it again would visit */
    uint32_t depth;
};

static void add_parts(struct ovid_evaluator *ev, struct ovid_bulk *whole,
                      const struct ovid_value *parts, uint32_t count);

/* Large containers are remembered, so that wrapping one again and again does not walk it again. */
static struct ovid_bulk measure(struct ovid_evaluator *ev, struct ovid_value container)
{
    const struct ovid_bulk *known =
        ev->bulks ? &ev->bulks[ovid_mix(container.u) % REMEMBERED] : NULL;
    struct ovid_bulk bulk = {.container = container, .depth = 1};

    if (known && container.size && known->container.u == container.u &&
        known->container.size == container.size)
        return *known;
    if (container.type == OVID_DICT)
        add_parts(ev, &bulk, container.dict->keys, container.size);
    add_parts(ev, &bulk, container.type == OVID_DICT ? container.dict->values : container.items,
              container.size);
    if (bulk.walked >= WORTH_REMEMBERING) {
        bulk.walked = 0;
        ev->bulks = ev->bulks ? ev->bulks : OVID_NEW(&ev->arena, struct ovid_bulk, REMEMBERED);
        ev->bulks[ovid_mix(container.u) % REMEMBERED] = bulk;
    }
    return bulk;
}

static void add_parts(struct ovid_evaluator *ev, struct ovid_bulk *whole,
                      const struct ovid_value *parts, uint32_t count)
{
    whole->bytes += count * sizeof *parts;
    whole->walked += count;
    for (uint32_t i = 0; i < count && whole->bytes <= OVID_MAX_MEMORY; i++) {
        if (parts[i].type == OVID_LIST || parts[i].type == OVID_DICT) {
            struct ovid_bulk part = measure(ev, parts[i]);
            whole->bytes += part.bytes;
            whole->walked += part.walked;
            whole->depth = OVID_MAX(whole->depth, part.depth + 1);
        } else {
            whole->bytes +=
                parts[i].type == OVID_ARRAY ? ovid_array_bytes(parts[i].array) : parts[i].size;
        }
    }
}

struct ovid_value ovid_bounded(struct ovid_evaluator *ev, struct ovid_value value)
{
    if (value.type != OVID_LIST && value.type != OVID_DICT)
        return value;
    struct ovid_bulk bulk = measure(ev, value);
    if (bulk.depth > OVID_MAX_DEPTH)
        return ovid_error(ev, "lists and dicts can nest at most %d deep", OVID_MAX_DEPTH);
    if (bulk.bytes > OVID_MAX_MEMORY)
        return ovid_error(ev, "with each repeated part counted, this value is larger than %d MiB",
                          OVID_MAX_MEMORY >> 20);
    return value;
}
