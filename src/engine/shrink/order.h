/* order.h: the one definition of "simpler". Each function is negative if its first is the simpler.
 */
#ifndef OVID_ENGINE_SHRINK_ORDER_H
#define OVID_ENGINE_SHRINK_ORDER_H

#include "lang/draws/choices.h"

/* The first choice that differs decides. */
int ovid_compare_choices(const struct ovid_choice *a, const struct ovid_choice *b, size_t count);

/* Fewer draws and elements are simpler, whatever they hold. */
int ovid_compare_records(const struct ovid_record *a, const struct ovid_record *b);

#endif
