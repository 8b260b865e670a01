/* noise.h: finds the `expect`s that depend on a measure, which one run cannot settle. */
#ifndef OVID_LANG_CHECK_NOISE_H
#define OVID_LANG_CHECK_NOISE_H

#include "lang/spec.h"

void ovid_mark_noisy_expects(const struct ovid_spec *spec, struct ovid_relation *relation);

#endif
