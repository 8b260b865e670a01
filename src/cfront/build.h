/* build.h: turns a subject's keys into a C function that can be called.
 *
 * The order is read, compile, load. The compiler's work is kept in `temporary` and done once,
 * however many processes ask at the same time. All three calls are for a confined child, but
 * Ovid's own process may read what one of those has read.
 *
 * An error has no place; `blamed` names the key that it is about. */
#ifndef OVID_CFRONT_BUILD_H
#define OVID_CFRONT_BUILD_H

#include "cfront/prototype.h"

struct ovid_build {
    struct ovid_arena *arena;
    const char *folder;    /* that paths start from */
    const char *temporary; /* may be NULL if there is nothing to compile */
    const char *function;  /* the prototype as it was written */
    const char *setup;     /* C statements, or NULL */

    /* Each ends in NULL. */
    char *const *libraries;
    char *const *sources;
    char *const *cflags;
    char *const *headers;

    /* Results. */
    struct ovid_prototype prototype;
    bool defined;         /* by the C that Ovid reads */
    const char *compiled; /* a shared library, or NULL if none is needed */
    const char *blamed;
};

struct ovid_loaded {
    void (*function)(void);
    void (*setup)(void); /* NULL if there is none */
};

/* Sets `prototype`, with the macros and typedefs of the source and headers. */
bool ovid_build_read(struct ovid_build *build, struct ovid_error *err);

/* Sets `compiled`. */
bool ovid_build_compile(struct ovid_build *build, struct ovid_error *err);

/* Runs the libraries' constructors, which are the subject's code. */
bool ovid_build_load(struct ovid_build *build, struct ovid_loaded *loaded, struct ovid_error *err);

/* The path of a library that is a file of the user's; NULL for one that the system looks up. */
const char *ovid_build_library_path(const struct ovid_build *build, const char *name);

#endif
