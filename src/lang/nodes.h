/* nodes.h: the function that evaluates each kind of node. */
#ifndef OVID_LANG_NODES_H
#define OVID_LANG_NODES_H

#include "lang/evaluator.h"

/* Gives every node of a resolved tree its `evaluate`. */
void ovid_link(struct ovid_node *node);

/* Puts the value, or its parts, in the pattern's locals. */
bool ovid_bind(struct ovid_evaluator *ev, const struct ovid_node *pattern, struct ovid_value value);

struct ovid_value ovid_call(struct ovid_evaluator *ev, struct ovid_value function,
                            const struct ovid_value *arguments, uint32_t count);

enum ovid_progress { OVID_GO_ON, OVID_STOP, OVID_FAULT };

/* Called with a body or element, in the frame that it needs. */
typedef enum ovid_progress ovid_visitor(struct ovid_evaluator *ev, const struct ovid_node *node,
                                        void *context);

/* Visits a comprehension's element once for each turn. */
enum ovid_progress ovid_iterate(struct ovid_evaluator *ev, const struct ovid_node *node,
                                ovid_visitor *visit, void *context);

/* Evaluates the arguments of an OVID_CALL_FUNCTION and visits the function's body. */
enum ovid_progress ovid_invoke(struct ovid_evaluator *ev, const struct ovid_node *call,
                               ovid_visitor *visit, void *context);

#endif
