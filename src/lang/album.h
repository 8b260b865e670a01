/* album.h: the images that a spec has decoded, so that each group need not decode them again.
 *
 * An image is used again only for the same bytes. None is dropped while the spec lasts, so values
 * may point at it. Threads may share an album. */
#ifndef OVID_LANG_ALBUM_H
#define OVID_LANG_ALBUM_H

#include "value/image_file.h"

struct ovid_album *ovid_album_new(void);
void ovid_album_free(struct ovid_album *album);

/* As ovid_image_decode, for a `file` that was read from `path`. The image has `name` as its origin,
 * and lives in the album or else in `arena`. */
const struct ovid_array *ovid_album_decode(struct ovid_album *album, struct ovid_arena *arena,
                                           const char *path, struct ovid_value name,
                                           struct ovid_value file, int channels,
                                           struct ovid_error *err);

#endif
