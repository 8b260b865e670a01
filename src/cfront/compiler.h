/* compiler.h: runs the user's C compiler. Only for a confined child. */
#ifndef OVID_CFRONT_COMPILER_H
#define OVID_CFRONT_COMPILER_H

#include "cfront/build.h"

/* Each makes the file `output` from the C text `glue`, with the build's flags. */
bool ovid_preprocess(const struct ovid_build *build, const char *glue, const char *output,
                     struct ovid_error *err);

/* Adds the build's sources, but for `included`, which the glue holds already. */
bool ovid_compile_library(const struct ovid_build *build, const char *glue, const char *included,
                          const char *output, struct ovid_error *err);

/* Whether the name's ending is one of the space-separated `endings`, such as ".c". */
bool ovid_has_ending(const char *name, const char *endings);

#endif
