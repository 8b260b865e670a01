/* changes.h: what differs between the inputs of two runs. */
#ifndef OVID_REPORT_CHANGES_H
#define OVID_REPORT_CHANGES_H

#include "base/buffer.h"
#include "value/value.h"

/* Both are dicts by name. Writes the first few parts that differ, on one line. */
void ovid_write_changes(struct ovid_buffer *out, struct ovid_value before, struct ovid_value after);

/* A list of keys, as `[2]["x"]`. */
void ovid_write_path(struct ovid_buffer *out, struct ovid_value path);

#endif
