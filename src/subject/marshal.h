/* marshal.h: values to and from the memory of a C call. */
#ifndef OVID_SUBJECT_MARSHAL_H
#define OVID_SUBJECT_MARSHAL_H

#include "cfront/prototype.h"
#include "subject/fence.h"

union ovid_c_value {
    uint64_t u; /* an integer argument fills it, as a register must be filled */
    double f;
    long double widest;
    void *pointer;
};

struct ovid_argument {
    struct ovid_c_type type;
    const char *name;
    uint32_t slot; /* OVID_OUT, which no parameter can take, if it is unbound */
    struct ovid_fence fence;
    union ovid_c_value *passed;

    /* A value of this type whose bits lie in this range is passed as it is. */
    enum ovid_type plain;
    int64_t least, most;

    /* Of the call being made. */
    enum ovid_type shape; /* what it was given, and so comes back as */
    uint32_t count;
    const struct ovid_array *array;
};

static inline bool ovid_is_writable(const struct ovid_c_type *type)
{
    return type->pointers && !type->is_const;
}

/* Call once `type` is set. */
void ovid_argument_prepare(struct ovid_argument *argument);

/* Fills `passed`. An unset value stands for an unbound pointer. False with a fault: a discard for
 * a number that does not fit. */
bool ovid_marshal(struct ovid_evaluator *ev, struct ovid_argument *argument,
                  struct ovid_value value);

/* What a writable pointer holds after the call. Follows pointers to text, so it may crash. */
struct ovid_value ovid_unmarshal_argument(struct ovid_evaluator *ev,
                                          const struct ovid_argument *argument);

/* Follows a pointer, so it may crash. */
struct ovid_value ovid_unmarshal_result(struct ovid_evaluator *ev, const struct ovid_c_type *type,
                                        const union ovid_c_value *result);

/* The commonest case of ovid_marshal, which costs less than a call. False for the others. */
static inline bool ovid_marshal_quickly(struct ovid_argument *argument, struct ovid_value value)
{
    if (value.type != argument->plain || value.i < argument->least || value.i > argument->most)
        return false;
    argument->passed->u = value.u;
    return true;
}

#endif
