/* call.h: calls a C function whose type is known only at run time.
 *
 * Most functions take all their arguments in registers. Those are called directly, which costs a
 * tenth of what libffi does; it serves the rest. */
#ifndef OVID_SUBJECT_CALL_H
#define OVID_SUBJECT_CALL_H

#include "subject/marshal.h"

enum { OVID_WORD_REGISTERS = 6, OVID_REAL_REGISTERS = 8 };

struct ovid_call {
    void (*function)(void);
    union ovid_c_value words[OVID_WORD_REGISTERS], reals[OVID_REAL_REGISTERS];
    bool returns_real;
    struct ovid_foreign_call *foreign; /* NULL for a direct call */
};

/* Points each argument's `passed` at the place from which the call takes it. */
void ovid_call_prepare(struct ovid_call *call, struct ovid_arena *arena, void (*function)(void),
                       const struct ovid_c_type *result, struct ovid_argument *arguments,
                       uint32_t count);

/* Only the bytes of the result's type mean anything afterwards. */
void ovid_call_make(struct ovid_call *call, union ovid_c_value *result);

#endif
