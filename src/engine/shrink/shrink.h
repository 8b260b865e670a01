/* shrink.h: looks for the simplest record of choices that still fails.
 *
 * Fewer choices are simpler; among as many, the first that differs decides. */
#ifndef OVID_ENGINE_SHRINK_SHRINK_H
#define OVID_ENGINE_SHRINK_SHRINK_H

#include "lang/draws/choices.h"

enum ovid_attempt { OVID_STILL_FAILS, OVID_NO_LONGER_FAILS, OVID_OUT_OF_TIME };

struct ovid_trial {
    enum ovid_attempt (*attempt)(struct ovid_trial *trial, const struct ovid_record *script);
    const struct ovid_record *made; /* the choices that the last attempt really made */
};

struct ovid_shrunk {
    bool smaller, cut_short;
};

/* `best` must fail, and is replaced. */
struct ovid_shrunk ovid_shrink(struct ovid_trial *trial, struct ovid_record *best);

#endif
