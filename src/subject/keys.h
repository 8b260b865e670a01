/* keys.h: what the kinds of subject share: reading keys, and telling how a run went wrong.
 *
 * A call that takes an evaluator fails with a fault in it. A key may be NULL, for one not given. */
#ifndef OVID_SUBJECT_KEYS_H
#define OVID_SUBJECT_KEYS_H

#include <math.h>

#include "subject/subject.h"

struct ovid_keys {
    struct ovid_evaluator *ev;
    struct ovid_run *run;
    struct ovid_value locals[OVID_KEY_LOCALS];
};

static inline bool ovid_key_is_constant(const struct ovid_definition *key)
{
    return !key || key->node->kind == OVID_CONSTANT;
}

static inline bool ovid_is_duration(struct ovid_value value)
{
    return ovid_is_number(value) && ovid_as_double(value) > 0;
}

/* None for a key that is not given. */
struct ovid_value ovid_key_value(struct ovid_keys *keys, const struct ovid_definition *key);

/* Fails with "`key` must be `wanted`, not `found`". Returns false. */
bool ovid_key_mismatch(struct ovid_keys *keys, const struct ovid_definition *key,
                       const char *wanted, struct ovid_value found);

/* Text or a number as a C string; NULL for anything else, or text that holds a NUL. */
char *ovid_key_word(struct ovid_keys *keys, const struct ovid_definition *key,
                    struct ovid_value value);

/* A list of words, ending in NULL. `single` also takes one word alone. */
char **ovid_key_words(struct ovid_keys *keys, const struct ovid_definition *key, bool single);

/* Text or bytes; empty for a key that is not given. */
struct ovid_value ovid_key_content(struct ovid_keys *keys, const struct ovid_definition *key,
                                   struct ovid_value value);

/* A dict, or None. */
struct ovid_value ovid_key_dict(struct ovid_keys *keys, const struct ovid_definition *key);

/* Ovid's own environment with the key's dict laid over it; None removes a variable. */
char **ovid_key_environment(struct ovid_keys *keys, const struct ovid_definition *key);

/* The absolute folder that the key names, or else the spec's. */
const char *ovid_key_folder(struct ovid_keys *keys, const struct ovid_definition *key);

/* Whether the key's list holds `status`; `otherwise` if there is no key. A bool, or unset. */
struct ovid_value ovid_key_accepts(struct ovid_keys *keys, const struct ovid_definition *key,
                                   int status, bool otherwise);

/* The run's `out`: the key's value, or `otherwise`. An error here is the subject's. */
struct ovid_value ovid_key_output(struct ovid_keys *keys, const struct ovid_definition *key,
                                  struct ovid_value otherwise);

/* Seconds; 0 with a fault. */
double ovid_subject_timeout(const struct ovid_subject *subject, struct ovid_keys *keys);

/* Finds a program as the spec's author would expect. NULL with a fault. */
const char *ovid_key_program(struct ovid_keys *keys, const struct ovid_definition *key,
                             const char *name, const char *folder, char *const *env);

/* Adds the end of what the subject wrote to the fault's message. */
void ovid_quote_output(struct ovid_evaluator *ev, const char *label, struct ovid_value output);

/* Makes `subject->temporary`. */
bool ovid_subject_needs_folder(struct ovid_subject *subject, struct ovid_error *err);

/* Ends the run with `out`, or with the fault if that is unset. */
static inline void ovid_run_end(struct ovid_evaluator *ev, struct ovid_run *run,
                                struct ovid_value out)
{
    if (OVID_LIKELY(ovid_is_set(out)))
        ovid_run_finish(ev, run, out);
    else
        ovid_run_fail(ev, run);
}

#endif
