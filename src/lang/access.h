/* access.h: the parts of text, lists and dicts. Text is counted in characters. */
#ifndef OVID_LANG_ACCESS_H
#define OVID_LANG_ACCESS_H

#include "lang/evaluator.h"

struct ovid_value ovid_index(struct ovid_evaluator *ev, struct ovid_value container,
                             struct ovid_value key);

/* `bounds` holds the start, stop and step, each an int or None. */
struct ovid_value ovid_slice(struct ovid_evaluator *ev, struct ovid_value container,
                             const struct ovid_value *bounds);

/* A copy of `container` with `part` at the end of the path of keys. */
struct ovid_value ovid_replace_part(struct ovid_evaluator *ev, struct ovid_value container,
                                    const struct ovid_value *keys, uint32_t count,
                                    struct ovid_value part);

/* What a `for` goes through: items, characters, bytes or keys. */
struct ovid_value ovid_to_list(struct ovid_evaluator *ev, struct ovid_value value);

/* `part in container`. */
struct ovid_value ovid_contains(struct ovid_evaluator *ev, struct ovid_value container,
                                struct ovid_value part);

/* Of text, bytes, a list or a dict. */
uint32_t ovid_length(struct ovid_evaluator *ev, struct ovid_value value);

/* The byte where character `index` starts; `index` may be the length. */
uint32_t ovid_text_offset(struct ovid_evaluator *ev, struct ovid_value text, uint32_t index);

#endif
