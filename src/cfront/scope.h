/* scope.h: finds declarations at the top level of C text. Macros are not expanded. */
#ifndef OVID_CFRONT_SCOPE_H
#define OVID_CFRONT_SCOPE_H

#include "base/arena.h"

/* Where the typedef of `name` starts, or NULL if none starts before `end`. */
const char *ovid_find_typedef(const char *text, const char *end, const char *name);

/* The head of the function's definition on one line, or NULL. With `or_declared`, its last
 * declaration serves if there is no definition. */
const char *ovid_find_function(struct ovid_arena *arena, const char *text, const char *name,
                               bool or_declared);

#endif
