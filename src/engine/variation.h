/* variation.h: random changes to a record of choices. Whatever they give is a valid script. */
#ifndef OVID_ENGINE_VARIATION_H
#define OVID_ENGINE_VARIATION_H

#include "lang/draws/choices.h"

/* With `before`, which may be NULL, goes on in the direction that led from it to `parent`. False if
 * there is nothing to change. */
bool ovid_vary(const struct ovid_record *parent, const struct ovid_record *before,
               struct ovid_random *random, struct ovid_record *child);

#endif
