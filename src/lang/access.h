/* access.h: the parts of text, lists, arrays and dicts. Text is counted in characters. */
#ifndef OVID_LANG_ACCESS_H
#define OVID_LANG_ACCESS_H

#include "lang/evaluator.h"

struct ovid_value ovid_index(struct ovid_evaluator *ev, struct ovid_value container,
                             struct ovid_value key);

/* `bounds` holds the start, stop and step, each an int or None. */
struct ovid_value ovid_slice(struct ovid_evaluator *ev, struct ovid_value container,
                             const struct ovid_value *bounds);

/* A copy of `whole` with `part` at the end of the path of keys that are the kids of `target`. */
struct ovid_value ovid_set_part(struct ovid_evaluator *ev, const struct ovid_node *target,
                                struct ovid_value whole, struct ovid_value part);

/* What a `for` goes through: items, rows, characters, bytes or keys. */
struct ovid_value ovid_to_list(struct ovid_evaluator *ev, struct ovid_value value);

/* `part in container`. */
struct ovid_value ovid_contains(struct ovid_evaluator *ev, struct ovid_value container,
                                struct ovid_value part);

/* Of text, bytes, a list or a dict. */
uint32_t ovid_length(struct ovid_evaluator *ev, struct ovid_value value);

/* The byte where character `index` starts; `index` may be the length. */
uint32_t ovid_text_offset(struct ovid_evaluator *ev, struct ovid_value text, uint32_t index);

#endif
