/* compare.h: equality, order and hashing of values. */
#ifndef OVID_VALUE_COMPARE_H
#define OVID_VALUE_COMPARE_H

#include "value/value.h"

enum ovid_likeness {
    OVID_EQUAL,     /* `==`: 1 is 1.0, NaN is nothing, the order of keys does not count */
    OVID_AS_KEYS,   /* the same, but NaN is NaN */
    OVID_AS_INPUTS, /* the same, but the order of keys counts: a subject can see it */
    OVID_IDENTICAL, /* types and signs of zero count too */
};

bool ovid_alike(struct ovid_value a, struct ovid_value b, enum ovid_likeness likeness);

static inline bool ovid_equal(struct ovid_value a, struct ovid_value b)
{
    return ovid_alike(a, b, OVID_EQUAL);
}

enum ovid_order {
    OVID_BELOW = -1,
    OVID_LEVEL,
    OVID_ABOVE,
    OVID_UNORDERED,    /* a NaN */
    OVID_INCOMPARABLE, /* types without an order */
};

/* As Python orders them: exact between ints and floats, lists by their first difference. */
enum ovid_order ovid_order(struct ovid_value a, struct ovid_value b);

/* Agrees with OVID_AS_KEYS. */
uint64_t ovid_value_hash(struct ovid_value value);

bool ovid_holds_nan(struct ovid_value value);

#endif
