/* prototype.h: plain C prototypes: numbers, pointers to them, and the standard typedefs. */
#ifndef OVID_CFRONT_PROTOTYPE_H
#define OVID_CFRONT_PROTOTYPE_H

#include "base/arena.h"
#include "base/error.h"

enum { OVID_MAX_C_PARAMETERS = 64 };

enum ovid_c_class { OVID_C_VOID, OVID_C_BOOL, OVID_C_SIGNED, OVID_C_UNSIGNED, OVID_C_REAL };

struct ovid_c_type {
    enum ovid_c_class base;
    uint8_t size;     /* of the base */
    uint8_t pointers; /* 2 only for an array of text */
    bool is_char;     /* plain `char` */
    bool is_const;    /* the base */
    uint32_t length;  /* written between brackets, or 0 */
};

struct ovid_c_parameter {
    struct ovid_c_type type;
    const char *name; /* NULL if it has none */
};

struct ovid_prototype {
    const char *name;
    struct ovid_c_type result;
    struct ovid_c_parameter parameters[OVID_MAX_C_PARAMETERS];
    uint32_t count;
};

/* The error has no place. */
bool ovid_prototype_parse(struct ovid_arena *arena, const char *text,
                          struct ovid_prototype *prototype, struct ovid_error *err);

/* Whether a call through one reaches a function of the other with its values intact. */
bool ovid_prototypes_agree(const struct ovid_prototype *a, const struct ovid_prototype *b);

/* The head of the definition of `name` in C source, without comments; NULL if none is found.
 * Macros are not expanded. */
const char *ovid_find_definition(struct ovid_arena *arena, const char *source, const char *name);

#endif
