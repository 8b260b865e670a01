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

void ovid_call_foreign(struct ovid_call *call, union ovid_c_value *result);

#define OVID_CALL_DIRECTLY(type, call, w, r)                                                       \
    ((type(*)(uint64_t, ...))(call)->function)((w)[0].u, (w)[1].u, (w)[2].u, (w)[3].u, (w)[4].u,   \
                                               (w)[5].u, (r)[0].f, (r)[1].f, (r)[2].f, (r)[3].f,   \
                                               (r)[4].f, (r)[5].f, (r)[6].f, (r)[7].f)

/* Only the bytes of the result's type mean anything afterwards. */
static inline void ovid_call_make(struct ovid_call *call, union ovid_c_value *result)
{
    if (OVID_UNLIKELY(call->foreign))
        ovid_call_foreign(call, result);
    else if (call->returns_real)
        result->f = OVID_CALL_DIRECTLY(double, call, call->words, call->reals);
    else
        result->u = OVID_CALL_DIRECTLY(uint64_t, call, call->words, call->reals);
}

#endif
