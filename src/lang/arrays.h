/* arrays.h: arrays in the language: making them from lists, their parts, and arithmetic. */
#ifndef OVID_LANG_ARRAYS_H
#define OVID_LANG_ARRAYS_H

#include "lang/evaluator.h"
#include "value/array.h"

/* Like `model`, to be filled in. NULL with a fault. */
struct ovid_array *ovid_new_array(struct ovid_evaluator *ev, struct ovid_array model);

/* From an array or nested lists. With OVID_ELEMENTS the type is the one that suits the numbers.
 * NULL with a fault. */
const struct ovid_array *ovid_to_array(struct ovid_evaluator *ev, struct ovid_value value,
                                       enum ovid_element element);

struct ovid_value ovid_shape_of(struct ovid_evaluator *ev, const struct ovid_array *array);

/* Rows `start`, `start + step`, and so on. */
struct ovid_value ovid_array_rows(struct ovid_evaluator *ev, const struct ovid_array *array,
                                  int64_t start, int64_t count, int64_t step);

/* A copy with `part` in row `index`. A number fills the row. */
struct ovid_value ovid_array_with_row(struct ovid_evaluator *ev, const struct ovid_array *array,
                                      uint32_t index, struct ovid_value part);

/* At least one of the operands is an array. */
struct ovid_value ovid_array_operation(struct ovid_evaluator *ev, enum ovid_operator op,
                                       struct ovid_value a, struct ovid_value b);

struct ovid_value ovid_array_magnitudes(struct ovid_evaluator *ev, const struct ovid_array *array);

#endif
