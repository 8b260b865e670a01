/* bias.h: random numbers that lean towards where bugs hide.
 *
 * Each group has a mood, so that its draws lean the same way together: a list of a thousand plain
 * values, or of two values repeated, is far too rare if each element decides for itself. */
#ifndef OVID_LANG_DRAWS_BIAS_H
#define OVID_LANG_DRAWS_BIAS_H

#include "lang/draws/choices.h"

ovid_wide ovid_draw_integer(struct ovid_chooser *chooser, ovid_wide low, ovid_wide high);

void ovid_draw_integers(struct ovid_chooser *chooser, int64_t low, int64_t high,
                        struct ovid_value *items, int64_t count);

/* The bounds must be finite. */
double ovid_draw_float(struct ovid_chooser *chooser, double low, double high);
double ovid_draw_uniform(struct ovid_random *random, double low, double high);

/* Below `count`. */
uint32_t ovid_draw_index(struct ovid_chooser *chooser, uint32_t count);

/* Draws and opens a list, which the caller closes after its elements' spans. */
uint32_t ovid_choose_length(struct ovid_chooser *chooser, uint32_t least, uint32_t most);
uint32_t ovid_choose_index(struct ovid_chooser *chooser, uint32_t count);

#endif
