/* csv.h: tables as CSV, on libcsv. */
#ifndef OVID_VALUE_CSV_H
#define OVID_VALUE_CSV_H

#include "base/error.h"
#include "value/value.h"

/* Reads a header and rows into a dict of columns.
 *
 * With `separator` 0 it is whichever of comma, semicolon, tab and bar splits the rows. Empty rows
 * and title lines above the header are skipped. In a column where at least half of the filled cells
 * are numbers, those are numbers and missing ones None; every other cell is text.
 *
 * `decimal` is the decimal mark. With 0 it is the point, and what looks like a decimal comma in a
 * file with another separator is an error. */
bool ovid_csv_parse(struct ovid_arena *arena, struct ovid_value text, char separator, char decimal,
                    struct ovid_value *table, struct ovid_error *err);

/* Writes a dict of columns, a list of records or a list of rows. */
bool ovid_csv_write(struct ovid_buffer *out, struct ovid_value table, struct ovid_error *err);

#endif
