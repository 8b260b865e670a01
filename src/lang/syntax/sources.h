/* sources.h: the text of a spec's files, and of the standard library that ships in the binary. */
#ifndef OVID_LANG_SYNTAX_SOURCES_H
#define OVID_LANG_SYNTAX_SOURCES_H

#include "base/arena.h"
#include "base/error.h"

/* The file at `path`, or `text` in its place if that is not NULL. NULL with an error at `asked`. */
const struct ovid_source *ovid_load_source(struct ovid_arena *arena, const char *path,
                                           const char *text, struct ovid_place asked,
                                           struct ovid_error *err);

/* The same for what an `include` at `asked` names. */
const struct ovid_source *ovid_included_source(struct ovid_arena *arena, const char *name,
                                               struct ovid_place asked, struct ovid_error *err);

/* The part of the standard library that has a function of this name, or NULL. */
const char *ovid_standard_home(struct ovid_arena *arena, const char *name);

#endif
