/* prototype.h: C prototypes of numbers and pointers to them. */
#ifndef OVID_CFRONT_PROTOTYPE_H
#define OVID_CFRONT_PROTOTYPE_H

#include "base/arena.h"
#include "base/error.h"

enum { OVID_MAX_C_PARAMETERS = 64 };

enum ovid_c_class {
    OVID_C_VOID,
    OVID_C_BOOL,
    OVID_C_SIGNED,
    OVID_C_UNSIGNED,
    OVID_C_REAL,
    OVID_C_OTHER, /* a struct or the like: only in a declaration that a prototype is held against */
};

struct ovid_c_type {
    enum ovid_c_class base;
    uint8_t size;     /* of the base */
    uint8_t pointers; /* 2 only for an array of text */
    bool is_char;     /* plain `char` */
    bool is_enum;
    bool is_const;        /* what the outermost pointer points to */
    uint32_t length;      /* written between brackets, or 0 */
    const char *spelling; /* the base's typedef or enum, or NULL */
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
    bool is_variadic; /* as with OVID_C_OTHER */
};

/* `scope` is preprocessed C that holds typedefs, or NULL. The error has no place. */
bool ovid_prototype_parse(struct ovid_arena *arena, const char *text, const char *scope,
                          struct ovid_prototype *prototype, struct ovid_error *err);

/* False if a call through `prototype` would not reach the function that `declaration` declares with
 * its values intact. A declaration that cannot be read, such as an old-style one, fits all. */
bool ovid_prototype_fits(struct ovid_arena *arena, const struct ovid_prototype *prototype,
                         const char *declaration, const char *scope);

/* The likely name of the function, even if the prototype cannot be parsed yet; or NULL. */
const char *ovid_prototype_name(struct ovid_arena *arena, const char *text);

#endif
