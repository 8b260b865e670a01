/* json.h: reads JSON, on json-c. write.h writes it. */
#ifndef OVID_VALUE_JSON_H
#define OVID_VALUE_JSON_H

#include "base/error.h"
#include "value/value.h"

/* Reads one document, with NaN and Infinity as Python does. An int past 64 bits is an error. */
bool ovid_json_parse(struct ovid_arena *arena, struct ovid_value text, struct ovid_value *value,
                     struct ovid_error *err);

#endif
