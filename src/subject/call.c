#include "subject/call.h"

#include <ffi.h>

/* These pass integers and floats in separate registers, in order, a float in the low half of one,
 * and alike whether or not the function is variadic. A function ignores those it does not need. */
#if defined(__x86_64__) || defined(__aarch64__)
#define KNOWN_CONVENTION true
#else
#define KNOWN_CONVENTION false
#endif

struct ovid_foreign_call {
    ffi_cif interface;
    void **passed;
};

static bool is_real(const struct ovid_c_type *type)
{
    return type->base == OVID_C_REAL && !type->pointers;
}

static bool is_wide(const struct ovid_c_type *type)
{
    return is_real(type) && type->size > sizeof(double);
}

static ffi_type *ffi_type_of(const struct ovid_c_type *type)
{
    ffi_type *const integers[][4] = {
        {&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32, &ffi_type_uint64},
        {&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64}};

    if (type->pointers || type->base == OVID_C_VOID)
        return type->pointers ? &ffi_type_pointer : &ffi_type_void;
    if (is_real(type))
        return type->size == sizeof(float)    ? &ffi_type_float
               : type->size == sizeof(double) ? &ffi_type_double
                                              : &ffi_type_longdouble;
    return integers[type->base == OVID_C_SIGNED][__builtin_ctz(type->size)];
}

static bool assign_registers(struct ovid_call *call, struct ovid_argument *arguments,
                             uint32_t count)
{
    unsigned words = 0, reals = 0;

    for (uint32_t i = 0; i < count; i++) {
        bool real = is_real(&arguments[i].type);
        if (is_wide(&arguments[i].type) ||
            (real ? reals == OVID_REAL_REGISTERS : words == OVID_WORD_REGISTERS))
            return false;
        arguments[i].passed = real ? &call->reals[reals++] : &call->words[words++];
    }
    return true;
}

void ovid_call_prepare(struct ovid_call *call, struct ovid_arena *arena, void (*function)(void),
                       const struct ovid_c_type *result, struct ovid_argument *arguments,
                       uint32_t count)
{
    *call = (struct ovid_call){.function = function, .returns_real = is_real(result)};
    if (KNOWN_CONVENTION && !is_wide(result) && assign_registers(call, arguments, count))
        return;

    ffi_type **types = OVID_NEW(arena, ffi_type *, count);
    call->foreign = OVID_NEW(arena, struct ovid_foreign_call, 1);
    call->foreign->passed = OVID_NEW(arena, void *, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = ffi_type_of(&arguments[i].type);
        call->foreign->passed[i] = arguments[i].passed = OVID_NEW(arena, union ovid_c_value, 1);
    }
    ffi_prep_cif(&call->foreign->interface, FFI_DEFAULT_ABI, count, ffi_type_of(result), types);
}

void ovid_call_foreign(struct ovid_call *call, union ovid_c_value *result)
{
    ffi_call(&call->foreign->interface, call->function, result, call->foreign->passed);
}
