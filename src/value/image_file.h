/* image_file.h: PNG and JPEG, on stb_image and stb_image_write. */
#ifndef OVID_VALUE_IMAGE_FILE_H
#define OVID_VALUE_IMAGE_FILE_H

#include "base/error.h"
#include "value/array.h"

enum { OVID_MAX_IMAGE_SIDE = 65535 };

/* Rows, columns and, unless there is only one, channels; upright if the file has an Exif
 * orientation. `channels` from 1 to 4 converts to so many of 8 bits, and 0 keeps the file's. NULL
 * with an error. */
struct ovid_array *ovid_image_decode(struct ovid_arena *arena, struct ovid_value file, int channels,
                                     struct ovid_error *err);

/* A `quality` from 1 to 100 gives a JPEG of an image of uint8, and 0 a PNG of any image. */
bool ovid_image_encode(struct ovid_buffer *out, const struct ovid_array *image, int quality,
                       struct ovid_error *err);

#endif
