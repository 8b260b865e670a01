/* text.h: what other built-ins need of the text methods. */
#ifndef OVID_LANG_BUILTINS_TEXT_H
#define OVID_LANG_BUILTINS_TEXT_H

#include "value/value.h"

struct ovid_value ovid_strip_space(struct ovid_value text);

#endif
