/* scope.h: the names that an expression can see, shared by the files of the resolver. */
#ifndef OVID_LANG_CHECK_SCOPE_H
#define OVID_LANG_CHECK_SCOPE_H

#include "lang/spec.h"

struct ovid_scope {
    struct ovid_spec *spec;
    struct ovid_error *err;
    struct ovid_definition *definition; /* NULL in a relation */
    struct ovid_local *locals;          /* innermost last; on the heap */
    size_t count, capacity;
    uint32_t frame_size;
    uint32_t lowest; /* of the slots that the node being resolved reads */
};

/* NULL if no local has the name. */
const struct ovid_local *ovid_scope_find(const struct ovid_scope *scope, const char *name);

/* What the name means at the top level, or NULL. The standard library sees only its own names. */
const struct ovid_definition *ovid_scope_definition(const struct ovid_scope *scope,
                                                    const char *name);

bool ovid_resolve(struct ovid_scope *scope, struct ovid_node *node);
bool ovid_resolve_kids(struct ovid_scope *scope, struct ovid_node *node);

/* Declares the pattern's names as new locals. */
bool ovid_declare(struct ovid_scope *scope, struct ovid_node *pattern);

/* Like ovid_resolve, but leaves a run as a handle; `is_run` tells whether it is one. */
bool ovid_resolve_handle(struct ovid_scope *scope, struct ovid_node *node, bool *is_run);

bool ovid_resolve_call(struct ovid_scope *scope, struct ovid_node *node);
bool ovid_is_run_call(const struct ovid_scope *scope, const struct ovid_node *node);
bool ovid_resolve_run_call(struct ovid_scope *scope, struct ovid_node *node);

/* Rewrites a function's name as a lambda that calls it. */
void ovid_name_to_lambda(struct ovid_scope *scope, struct ovid_node *node,
                         uint32_t parameter_count);

/* The input of that name, or NULL with an error. */
const struct ovid_definition *ovid_find_input(struct ovid_scope *scope, const char *name,
                                              struct ovid_place place);

bool ovid_fail_unknown(struct ovid_scope *scope, const struct ovid_node *name);

#endif
