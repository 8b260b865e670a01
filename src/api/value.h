/* api/value.h: values as the library's user sees them. */
#ifndef OVID_API_VALUE_H
#define OVID_API_VALUE_H

#include <ovid.h>

#include "value/value.h"

/* A deep copy that keeps the promises of ovid.h: text ends in a NUL, and each part has a kind. */
struct ovid_value ovid_value_export(struct ovid_arena *arena, struct ovid_value value);

#endif
