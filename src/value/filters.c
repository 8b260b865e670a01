#include "value/filters.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "value/geometry.h"

enum { BLOCK = 1200 /* whole pixels of any image */, MOST_KEPT = 1 << 26 /* doubles */ };
#define MOST_PRODUCTS 4e9
#define BLUR_REACH 4.0 /* deviations */

/* One axis of a separable filter: output i weighs `count[i]` inputs from `first[i]` on. */
struct axis {
    size_t taps, *first, *count;
    double *weights; /* `taps` for each output */
};

/* Of a triangle where `sigma` is 0. */
static double reach_of(double inputs, double outputs, double sigma)
{
    return sigma > 0 ? floor(BLUR_REACH * sigma + 0.5) : fmax(inputs / outputs, 1);
}

static size_t taps_of(size_t inputs, size_t outputs, double sigma)
{
    return (size_t)fmin(2 * reach_of((double)inputs, (double)outputs, sigma) + 2, (double)inputs);
}

/* A Gaussian repeats the edge; a triangle is cut off there. */
static struct axis plan_axis(struct ovid_arena *arena, size_t inputs, size_t outputs, double sigma)
{
    size_t taps = taps_of(inputs, outputs, sigma);
    struct axis axis = {taps, OVID_NEW(arena, size_t, outputs), OVID_NEW(arena, size_t, outputs),
                        OVID_NEW(arena, double, outputs *taps)};
    double reach = reach_of((double)inputs, (double)outputs, sigma);
    int64_t end = (int64_t)inputs - 1;

    for (size_t i = 0; i < outputs; i++) {
        double centre = ((double)i + 0.5) * ((double)inputs / (double)outputs) - 0.5, total = 0,
               *weights = axis.weights + i * taps;
        for (int64_t at = (int64_t)ceil(centre - reach); (double)at <= centre + reach; at++) {
            double distance = fabs((double)at - centre),
                   weight = sigma > 0 ? exp(-(distance / sigma) * (distance / sigma) / 2)
                                      : 1 - distance / reach;
            int64_t nearest = OVID_MIN(OVID_MAX(at, 0), end);
            if (weight <= 0 || (sigma == 0 && nearest != at))
                continue;
            axis.first[i] = axis.count[i] ? axis.first[i] : (size_t)nearest;
            axis.count[i] = nearest - axis.first[i] + 1;
            weights[axis.count[i] - 1] += weight;
            total += weight;
        }
        for (size_t tap = 0; tap < axis.count[i]; tap++)
            weights[tap] /= total;
    }
    return axis;
}

static inline void filter_row_of(double *restrict into, const double *restrict row,
                                 const struct axis *axis, size_t width, size_t channels,
                                 size_t together)
{
    for (size_t x = 0; x < width; x++) {
        for (size_t channel = 0; channel < channels; channel += together) {
            const double *weights = axis->weights + x * axis->taps,
                         *from = row + axis->first[x] * channels + channel;
            double sums[3] = {0};
            for (size_t tap = 0; tap < axis->count[x]; tap++)
#pragma GCC unroll 3
                for (size_t i = 0; i < together; i++)
                    sums[i] += weights[tap] * from[tap * channels + i];
            memcpy(into + x * channels + channel, sums, together * sizeof *sums);
        }
    }
}

/* In pairs, which compilers turn into vector instructions. */
static void add_weighted(double *restrict sums, const double *restrict row, double weight,
                         size_t pairs)
{
    for (size_t i = 0; i < 2 * pairs; i += 2) {
        sums[i] += weight * row[i];
        sums[i + 1] += weight * row[i + 1];
    }
}

/* Filters each row once, and keeps only those that the next output row needs. */
static bool filter(struct ovid_array *into, const struct ovid_array *from, double sigma)
{
    size_t channels = ovid_channels(from), height = into->shape[0], width = into->shape[1],
           length = width * channels, room = length + length % 2,
           source_length = from->shape[1] * channels, tall = taps_of(from->shape[0], height, sigma),
           wide = taps_of(from->shape[1], width, sigma);
    double planned = 2 * BLUR_REACH * sigma * (double)(height + width);

    if (tall * (height + room) + wide * width + source_length > MOST_KEPT || planned > MOST_KEPT ||
        (double)length * (double)(from->shape[0] * wide + height * tall) > MOST_PRODUCTS)
        return false;
    struct ovid_arena arena = {0};
    struct axis down = plan_axis(&arena, from->shape[0], height, sigma),
                across = plan_axis(&arena, from->shape[1], width, sigma);
    double *source = OVID_NEW(&arena, double, source_length),
           *sums = OVID_NEW(&arena, double, room), *ring = OVID_NEW(&arena, double, tall *room);
    for (size_t y = 0, loaded = 0; y < height; y++) {
        for (; loaded < down.first[y] + down.count[y]; loaded++) {
            double *row = ring + loaded % tall * room;
            ovid_array_load(from, loaded * source_length, source_length, source);
            if (channels == 3)
                filter_row_of(row, source, &across, width, 3, 3);
            else
                filter_row_of(row, source, &across, width, channels, 1);
        }
        memset(sums, 0, room * sizeof *sums);
        for (size_t tap = 0; tap < down.count[y]; tap++)
            add_weighted(sums, ring + (down.first[y] + tap) % tall * room,
                         down.weights[y * tall + tap], room / 2);
        ovid_array_store(into, y * length, length, sums);
    }
    ovid_arena_free(&arena);
    return true;
}

bool ovid_blur(struct ovid_array *into, const struct ovid_array *from, double sigma)
{
    return filter(into, from, sigma);
}

bool ovid_resize(struct ovid_array *into, const struct ovid_array *from)
{
    return filter(into, from, 0);
}

static void restore_alpha(struct ovid_array *into, const struct ovid_array *from)
{
    size_t size = ovid_element_size(from->element), step = ovid_channels(from) * size,
           end = ovid_has_alpha(from) ? ovid_array_bytes(from) : 0;

    for (size_t at = step - size; at < end; at += step)
        memcpy((char *)into->data + at, (char *)from->data + at, size);
}

static void scale_each(struct ovid_array *into, const struct ovid_array *from, double pivot,
                       double factor)
{
    double block[BLOCK];

    for (size_t start = 0; start < from->count; start += BLOCK) {
        size_t count = OVID_MIN(BLOCK, from->count - start);
        ovid_array_load(from, start, count, block);
        for (size_t i = 0; i < count; i++)
            block[i] = block[i] * factor + pivot * (1 - factor);
        ovid_array_store(into, start, count, block);
    }
}

void ovid_scale(struct ovid_array *into, const struct ovid_array *from, double pivot, double factor)
{
    if (from->element == OVID_UINT8) {
        uint8_t table[UINT8_MAX + 1], *after = into->data;
        const uint8_t *before = from->data;
        struct ovid_array levels = {.data = table, .count = sizeof table, .element = OVID_UINT8};
        for (size_t i = 0; i < sizeof table; i++)
            table[i] = (uint8_t)i;
        scale_each(&levels, &levels, pivot, factor);
        for (size_t i = 0, count = from->count; i < count; i++)
            after[i] = table[before[i]];
    } else {
        scale_each(into, from, pivot, factor);
    }
    restore_alpha(into, from);
}

double ovid_mean_level(const struct ovid_array *from)
{
    static const double luma[] = {0.299, 0.587, 0.114}; /* ITU-R BT.601 */
    size_t channels = ovid_is_image(from) ? ovid_channels(from) : 1;
    double block[BLOCK], total = 0;

    for (size_t start = 0; start < from->count; start += BLOCK) {
        size_t count = OVID_MIN(BLOCK, from->count - start);
        ovid_array_load(from, start, count, block);
        for (size_t i = 0; i + channels <= count; i += channels)
            total += channels < 3
                         ? block[i]
                         : luma[0] * block[i] + luma[1] * block[i + 1] + luma[2] * block[i + 2];
    }
    return total * (double)channels / from->count;
}

static uint64_t noise_bits(uint64_t key, size_t index)
{
    return ovid_mix(key + index * OVID_GOLDEN_GAMMA);
}

static int64_t whole_noise(uint64_t bits, int64_t reach)
{
    return (int64_t)(((ovid_uwide)bits * (uint64_t)(2 * reach + 1)) >> 64) - reach;
}

static void add_real_noise(struct ovid_array *into, size_t index, uint64_t bits, double amplitude)
{
    double before = ovid_array_get(into, index).f,
           after = before + amplitude * ((double)(int64_t)bits * 0x1p-63);

    ovid_array_store(into, index, 1, &after);
    /* Rounding must not carry it past the bound. */
    if (fabs(ovid_array_get(into, index).f - before) > amplitude)
        ovid_array_store(into, index, 1, &before);
}

/* Not through doubles, which would move a large int by more than the amplitude. */
static void add_whole_noise(struct ovid_array *into, size_t index, int64_t step)
{
    ovid_wide after = ovid_as_wide(ovid_array_get(into, index)) + step;

    if (!ovid_wide_fits(after) || !ovid_array_set(into, index, ovid_integer(after)))
        ovid_array_store(into, index, 1, &(double){step < 0 ? -INFINITY : INFINITY});
}

void ovid_add_noise(struct ovid_array *into, const struct ovid_array *from, struct ovid_noise noise)
{
    uint8_t *bytes = memcpy(into->data, from->data, ovid_array_bytes(from));
    uint64_t key = ovid_mix(noise.seed);
    int64_t reach = (int64_t)fmin(noise.amplitude, 0x1p61);
    enum ovid_element element = from->element;

    for (size_t i = noise.start; i < noise.end; i++) {
        if (element == OVID_UINT8) {
            int64_t level = OVID_MAX(bytes[i] + whole_noise(noise_bits(key, i), reach), 0);
            bytes[i] = (uint8_t)OVID_MIN(level, UINT8_MAX);
        } else if (ovid_is_real(element)) {
            add_real_noise(into, i, noise_bits(key, i), noise.amplitude);
        } else {
            add_whole_noise(into, i, whole_noise(noise_bits(key, i), reach));
        }
    }
    restore_alpha(into, from);
}
