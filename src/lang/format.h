/* format.h: Python's format specifications, as in f"{x:>8.3f}" and "%5d" % n. */
#ifndef OVID_LANG_FORMAT_H
#define OVID_LANG_FORMAT_H

#include "lang/evaluator.h"

/* Appends to `ev->scratch`. False with a fault. */
bool ovid_format(struct ovid_evaluator *ev, struct ovid_value value, struct ovid_value format);

struct ovid_value ovid_format_percent(struct ovid_evaluator *ev, struct ovid_value text,
                                      struct ovid_value arguments);

#endif
