/* build.h: finds a C function in a library, or builds it from source. Only for a confined child. */
#ifndef OVID_CFRONT_BUILD_H
#define OVID_CFRONT_BUILD_H

#include "cfront/prototype.h"

struct ovid_build {
    const struct ovid_prototype *prototype;
    const char *folder;    /* that paths start from */
    const char *temporary; /* where builds are kept, so that workers share them */
    const char *setup;     /* C statements, or NULL */
    char *const *libraries, *const *sources, *const *cflags,
                                                 *const *headers; /* each ends in NULL */
};

struct ovid_loaded {
    void (*function)(void);
    void (*setup)(void); /* NULL if there is none */
};

/* Equal for builds that give the same function. */
uint64_t ovid_build_hash(const struct ovid_build *build);

/* The error has no place; `*key` names the subject's key that it is about. */
bool ovid_build_load(struct ovid_arena *arena, const struct ovid_build *build,
                     struct ovid_loaded *loaded, const char **key, struct ovid_error *err);

#endif
