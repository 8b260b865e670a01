/* geometry.h: moves the pixels of an image, which here is any array of two or three dimensions.
 * Each function fills `into`, which has the element type and the channels of `from`. */
#ifndef OVID_VALUE_GEOMETRY_H
#define OVID_VALUE_GEOMETRY_H

#include "value/array.h"

static inline size_t ovid_channels(const struct ovid_array *image)
{
    return image->rank == 3 ? image->shape[2] : 1;
}

/* It is the last channel. */
static inline bool ovid_has_alpha(const struct ovid_array *image)
{
    return ovid_is_image(image) && ovid_channels(image) % 2 == 0;
}

/* A turn is any of these together; the transposition comes first. */
enum { OVID_MIRROR_X = 1, OVID_MIRROR_Y = 2, OVID_TRANSPOSE = 4 };

struct ovid_array ovid_turned_model(const struct ovid_array *from, unsigned turn);
void ovid_turn(struct ovid_array *into, const struct ovid_array *from, unsigned turn);

/* Both of the following take what lies outside `from` to be the one pixel in `fill`, or the nearest
 * edge if that is NULL. */

/* The window whose top left corner is at this column and row. */
void ovid_copy_window(struct ovid_array *into, const struct ovid_array *from, int64_t left,
                      int64_t top, const struct ovid_array *fill);

/* Anticlockwise about the centre, then right and down; bilinear. */
struct ovid_motion {
    double radians, right, down;
};

void ovid_move(struct ovid_array *into, const struct ovid_array *from, struct ovid_motion motion,
               const struct ovid_array *fill);

#endif
