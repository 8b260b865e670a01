/* resolve.h: gives every name its slot and every call its function. */
#ifndef OVID_LANG_CHECK_RESOLVE_H
#define OVID_LANG_CHECK_RESOLVE_H

#include "lang/spec.h"

/* Sorts the spec's names into slots and resolves all its expressions. */
bool ovid_resolve_spec(struct ovid_spec *spec, struct ovid_error *err);

/* Offers the spec's names from slot `first` up to `end`. */
void ovid_hint_names(const struct ovid_spec *spec, const char *typed, uint32_t first, uint32_t end,
                     struct ovid_error *err);

#endif
