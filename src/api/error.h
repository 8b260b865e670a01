/* api/error.h: hands an error to the library's user. */
#ifndef OVID_API_ERROR_H
#define OVID_API_ERROR_H

#include <ovid.h>

#include "base/error.h"

/* Sets `*err`, unless `err` is NULL, to a copy of `cause`. */
void ovid_error_export(const struct ovid_error *cause, ovid_error **err);

#endif
