#include "value/geometry.h"

#include <math.h>
#include <stdlib.h>

static size_t pixel_size(const struct ovid_array *image)
{
    return ovid_channels(image) * ovid_element_size(image->element);
}

static inline void copy_pixels_of(char *into, const char *from, ptrdiff_t step, size_t count,
                                  size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(into + i * size, from + (ptrdiff_t)i * step, size);
}

/* From every `step` bytes. Where the size is a constant, a pixel is copied without a call. */
static void copy_pixels(char *into, const char *from, ptrdiff_t step, size_t count, size_t size)
{
    switch (step == (ptrdiff_t)size ? 0 : size) {
    case 0: memcpy(into, from, count * size); break;
    case 1: copy_pixels_of(into, from, step, count, 1); break;
    case 3: copy_pixels_of(into, from, step, count, 3); break;
    case 4: copy_pixels_of(into, from, step, count, 4); break;
    default: copy_pixels_of(into, from, step, count, size);
    }
}

struct ovid_array ovid_turned_model(const struct ovid_array *from, unsigned turn)
{
    struct ovid_array model = *from;

    if (turn & OVID_TRANSPOSE) {
        model.shape[0] = from->shape[1];
        model.shape[1] = from->shape[0];
    }
    return model;
}

void ovid_turn(struct ovid_array *into, const struct ovid_array *from, unsigned turn)
{
    ptrdiff_t pixel = (ptrdiff_t)pixel_size(from), row = pixel * from->shape[1],
              across = turn & OVID_TRANSPOSE ? row : pixel,
              down = turn & OVID_TRANSPOSE ? pixel : row, height = into->shape[0],
              width = into->shape[1];
    const char *start = (char *)from->data + (turn & OVID_MIRROR_X ? (width - 1) * across : 0);

    for (ptrdiff_t y = 0; y < height; y++)
        copy_pixels((char *)into->data + y * width * pixel,
                    start + (turn & OVID_MIRROR_Y ? height - 1 - y : y) * down,
                    turn & OVID_MIRROR_X ? -across : across, width, pixel);
}

static int64_t within(int64_t number, int64_t most)
{
    return OVID_MIN(OVID_MAX(number, 0), most);
}

void ovid_copy_window(struct ovid_array *into, const struct ovid_array *from, int64_t left,
                      int64_t top, const struct ovid_array *fill)
{
    int64_t size = (int64_t)pixel_size(from), width = into->shape[1], columns = from->shape[1];

    for (int64_t y = 0; y < into->shape[0]; y++) {
        int64_t nearest = within(top + y, from->shape[0] - 1);
        const char *source = (char *)from->data + nearest * columns * size;
        char *row = (char *)into->data + y * width * size;
        int64_t start = fill && nearest != top + y ? width : within(-left, width),
                end = OVID_MAX(within(columns - left, width), start);
        copy_pixels(row, fill ? fill->data : source, 0, start, size);
        if (start < end)
            memcpy(row + start * size, source + (left + start) * size, (end - start) * size);
        copy_pixels(row + end * size, fill ? fill->data : source + (columns - 1) * size, 0,
                    width - end, size);
    }
}

static const char *pixel_at(const struct ovid_array *image, size_t size, int64_t x, int64_t y,
                            const struct ovid_array *fill)
{
    int64_t column = within(x, image->shape[1] - 1), row = within(y, image->shape[0] - 1);

    return fill && (column != x || row != y)
               ? fill->data
               : (char *)image->data + (row * image->shape[1] + column) * size;
}

/* A neighbour without weight must not spread its NaN or infinity. */
static double blend(double a, double b, double share)
{
    return share == 0 || a == b ? a : a * (1 - share) + b * share;
}

static void interpolate(double *into, const struct ovid_array *from, const char *const *corners,
                        double across, double down)
{
    for (size_t channel = 0; channel < ovid_channels(from); channel++) {
        double at[4];
        if (from->element == OVID_UINT8) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                at[i] = (unsigned char)corners[i][channel];
            double upper = at[0] + (at[1] - at[0]) * across,
                   lower = at[2] + (at[3] - at[2]) * across;
            into[channel] = upper + (lower - upper) * down;
            continue;
        }
        for (int i = 0; i < 4; i++)
            ovid_array_load(
                &(struct ovid_array){.data = (char *)corners[i], .element = from->element}, channel,
                1, &at[i]);
        into[channel] = blend(blend(at[0], at[1], across), blend(at[2], at[3], across), down);
    }
}

void ovid_move(struct ovid_array *into, const struct ovid_array *from, struct ovid_motion motion,
               const struct ovid_array *fill)
{
    size_t height = from->shape[0], width = from->shape[1], channels = ovid_channels(from),
           size = pixel_size(from);
    double cosine = cos(motion.radians), sine = sin(motion.radians),
           middle_x = (double)(width - 1) / 2, middle_y = (double)(height - 1) / 2,
           *row = ovid_alloc(width * channels * sizeof *row);

    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            double dx = (double)x - middle_x - motion.right,
                   dy = (double)y - middle_y - motion.down,
                   at_x = middle_x + dx * cosine - dy * sine,
                   at_y = middle_y + dx * sine + dy * cosine;
            int64_t left = (int64_t)at_x, top = (int64_t)at_y;
            left -= at_x < (double)left;
            top -= at_y < (double)top;
            const char *corners[4];
            bool inside = (size_t)left < width - 1 && (size_t)top < height - 1;
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                corners[i] =
                    inside ? (char *)from->data + ((top + i / 2) * width + left + i % 2) * size
                           : pixel_at(from, size, left + i % 2, top + i / 2, fill);
            interpolate(row + x * channels, from, corners, at_x - (double)left, at_y - (double)top);
        }
        ovid_array_store(into, y * width * channels, width * channels, row);
    }
    free(row);
}
