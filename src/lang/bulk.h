/* bulk.h: bounds how large and deep a value is when written out in full.
 *
 * Containers share their parts, so a few bytes can stand for a value that would take years to
 * compare or print. Whatever puts values inside a new container passes it through here, and then
 * no code that walks a value needs a guard of its own. */
#ifndef OVID_LANG_BULK_H
#define OVID_LANG_BULK_H

#include "lang/evaluator.h"

/* Passes `value` on, or gives an unset one with a fault. `value` may be unset. */
struct ovid_value ovid_bounded(struct ovid_evaluator *ev, struct ovid_value value);

#endif
