/* pyvalue.h: values in version 2 of Python's `marshal` format, which every Python 3 reads and
 * writes in C. Unlike JSON it keeps int keys and bytes, and needs no conversion of floats. */
#ifndef OVID_SUBJECT_PYVALUE_H
#define OVID_SUBJECT_PYVALUE_H

#include "lang/evaluator.h"

/* An array is written as a tuple for the adapter to rebuild, and sets `*arrays`. */
void ovid_write_pyvalue(struct ovid_buffer *out, struct ovid_value value, bool *arrays);

/* Unset, with a fault, for what is no value of ours. */
struct ovid_value ovid_read_pyvalue(struct ovid_evaluator *ev, const char *data, size_t size);

#endif
