/* choices.h: every random decision of a group, drawn afresh or replayed from a script.
 *
 * A record is a tree in preorder. Replay follows its shape: what the script lacks becomes the
 * simplest choice, what it has too much of is skipped, and neither shifts the choices that come
 * after. So any edit of a record is again a valid group, which is all that shrinking needs. */
#ifndef OVID_LANG_DRAWS_CHOICES_H
#define OVID_LANG_DRAWS_CHOICES_H

#include "lang/draws/strata.h"
#include "value/value.h"

enum ovid_choice_kind {
    OVID_CHOICE_INTEGER,
    OVID_CHOICE_FLOAT,
    OVID_CHOICE_INDEX,  /* an integer that only names one of several things */
    OVID_CHOICE_BRANCH, /* an index, with the draws of that branch below it */
    OVID_CHOICE_LIST,   /* as long as it has spans below it, within its bounds */
    OVID_CHOICE_SERIES, /* a span for each turn of a loop whose length is not drawn */
    OVID_CHOICE_PICKS,  /* distinct indexes into a list */
    OVID_CHOICE_SPAN,
};

struct ovid_choice {
    enum ovid_choice_kind kind;
    uint32_t depth;
    const void *site; /* equal for the choices that one piece of the spec makes */
    struct ovid_value value, low, high;
};

struct ovid_record {
    struct ovid_choice *choices; /* on the heap */
    size_t count, capacity;
};

enum { OVID_HISTORY = 32 };

/* All that drawing changes, so a copy of it can rewind. */
struct ovid_stream {
    struct ovid_random random;
    uint32_t integer_count, float_count; /* of the chooser's history, which only grows */
    uint32_t last_length;
};

struct ovid_chooser {
    struct ovid_stream stream;
    uint8_t mood;
    uint64_t salt;

    struct ovid_record *record;       /* NULL to keep none, which is faster */
    const struct ovid_record *script; /* NULL to draw afresh; needs a record */
    size_t at;
    uint32_t depth;
    const void *site;

    /* The recursive grammar being drawn. */
    uint32_t tree_depth, tree_depth_limit, tree_size;

    int64_t integers[OVID_HISTORY];
    double floats[OVID_HISTORY];
    struct ovid_strata strata; /* of the source's draws */
};

/* Starts a group on the source's stream. The relation's stream inherits its mood and history. */
void ovid_chooser_start(struct ovid_chooser *chooser, uint64_t source_key);

static inline void ovid_chooser_switch(struct ovid_chooser *chooser, uint64_t relation_key)
{
    chooser->stream.random.state = relation_key;
    chooser->strata.count = 0;
}

/* Records a choice and returns it. `drawn` is ignored in a replay, which gives the script's value
 * brought within the bounds. Kinds from BRANCH on stay open until ovid_chooser_close. */
struct ovid_value ovid_chooser_note(struct ovid_chooser *chooser, enum ovid_choice_kind kind,
                                    struct ovid_value drawn, struct ovid_value low,
                                    struct ovid_value high);
void ovid_chooser_leave(struct ovid_chooser *chooser);

/* The script's next choice if it is of this kind, else NULL. */
const struct ovid_choice *ovid_chooser_peek(const struct ovid_chooser *chooser,
                                            enum ovid_choice_kind kind);

static inline void ovid_chooser_open(struct ovid_chooser *chooser, enum ovid_choice_kind kind,
                                     const void *site)
{
    if (OVID_UNLIKELY(chooser->record)) {
        chooser->site = site;
        ovid_chooser_note(chooser, kind, ovid_none(), ovid_none(), ovid_none());
    }
}

static inline void ovid_chooser_close(struct ovid_chooser *chooser)
{
    if (OVID_UNLIKELY(chooser->record))
        ovid_chooser_leave(chooser);
}

static inline struct ovid_value ovid_choose(struct ovid_chooser *chooser,
                                            enum ovid_choice_kind kind, struct ovid_value drawn,
                                            struct ovid_value low, struct ovid_value high)
{
    return OVID_UNLIKELY(chooser->record) ? ovid_chooser_note(chooser, kind, drawn, low, high)
                                          : drawn;
}

/* Fills `picks` with `count` distinct indexes below `size`; `picks` has room for `size`. */
void ovid_choose_picks(struct ovid_chooser *chooser, uint32_t *picks, uint32_t count,
                       uint32_t size);

/* Records `value` part by part, so that it shrinks like a drawn one. */
struct ovid_value ovid_choose_pinned(struct ovid_chooser *chooser, struct ovid_arena *arena,
                                     struct ovid_value value);

/* The value within the choice's bounds that is nearest zero. */
struct ovid_value ovid_choice_origin(const struct ovid_choice *choice);

/* The index after the last choice below `index`. */
size_t ovid_record_end(const struct ovid_record *record, size_t index);
void ovid_record_copy(struct ovid_record *into, const struct ovid_record *from);
void ovid_record_free(struct ovid_record *record);

#endif
