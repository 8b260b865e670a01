/* filters.h: computes new pixels from old ones. Each function fills `into`, which has the element
 * type of `from`; results are rounded to that type and kept within its range. */
#ifndef OVID_VALUE_FILTERS_H
#define OVID_VALUE_FILTERS_H

#include "value/array.h"

/* These two take arrays of two or three dimensions, and refuse work that would take many seconds.
 */
bool ovid_blur(struct ovid_array *into, const struct ovid_array *from, double sigma);
bool ovid_resize(struct ovid_array *into, const struct ovid_array *from);

/* The rest take any array, and leave an image's alpha channel as it is. */

/* Multiplies each element's distance from `pivot`. */
void ovid_scale(struct ovid_array *into, const struct ovid_array *from, double pivot,
                double factor);

/* The mean luma of a colour image, or else the mean. */
double ovid_mean_level(const struct ovid_array *from);

/* An element's noise depends on the seed and its index alone, so a narrower stretch keeps it. */
struct ovid_noise {
    uint64_t seed;
    double amplitude;
    size_t start, end;
};

void ovid_add_noise(struct ovid_array *into, const struct ovid_array *from,
                    struct ovid_noise noise);

#endif
