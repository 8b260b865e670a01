/* compile.h: makes a checked spec ready to evaluate: links its nodes, folds its constants, and
 * finds the way out of each recursive grammar. */
#ifndef OVID_LANG_CHECK_COMPILE_H
#define OVID_LANG_CHECK_COMPILE_H

#include "lang/spec.h"

/* Fails for a constant that is certain to be evaluated and cannot be. */
bool ovid_compile(struct ovid_spec *spec, struct ovid_error *err);

#endif
