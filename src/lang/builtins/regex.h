/* regex.h: regular expressions, on PCRE2, compiled once for each evaluator. */
#ifndef OVID_LANG_BUILTINS_REGEX_H
#define OVID_LANG_BUILTINS_REGEX_H

#include "lang/evaluator.h"

/* Searches anywhere in `text`. Gives None, the match, its one group, or a list of its groups. */
struct ovid_value ovid_regex_match(struct ovid_evaluator *ev, struct ovid_value text,
                                   struct ovid_value pattern);

/* Whether all of `text` matches, as a bool. */
struct ovid_value ovid_regex_covers(struct ovid_evaluator *ev, struct ovid_value text,
                                    struct ovid_value pattern);

/* Room for what another module derives from a valid pattern: it lasts as long as `*arena`, which
 * is until a later call here. NULL, with a fault, if the pattern is not valid. */
void **ovid_regex_annex(struct ovid_evaluator *ev, struct ovid_value pattern,
                        struct ovid_arena **arena);

/* The pattern as PCRE2 spells what Python writes as \uXXXX, \Z and {,n}. A NUL follows it. */
struct ovid_value ovid_regex_spelling(struct ovid_arena *arena, struct ovid_value pattern);

void ovid_regexes_free(struct ovid_regexes *regexes);

#endif
