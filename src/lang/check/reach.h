/* reach.h: what an expression may read and do, through every `let` and function that it uses. */
#ifndef OVID_LANG_CHECK_REACH_H
#define OVID_LANG_CHECK_REACH_H

#include "lang/spec.h"

/* Whose value of a name is read. */
enum { OVID_OF_PRESENT = 1, OVID_OF_FOLLOW_UP = 2, OVID_OF_OTHER = 4, OVID_OF_ANY = 7 };

struct ovid_reach {
    const struct ovid_spec *spec;
    uint8_t *reads;  /* by slot */
    uint8_t *walked; /* by slot */
    uint32_t *queue;
    size_t queued;
    unsigned effects;
};

void ovid_reach_init(struct ovid_reach *reach, const struct ovid_spec *spec);
void ovid_reach_free(struct ovid_reach *reach);
void ovid_reach_clear(struct ovid_reach *reach);

/* Both add to what was reached so far. `node` may be NULL. */
void ovid_reach_node(struct ovid_reach *reach, const struct ovid_node *node);
void ovid_reach_name(struct ovid_reach *reach, uint32_t slot);

/* The runs whose output or measures are read. */
unsigned ovid_reach_outputs(const struct ovid_reach *reach);

/* Whether the name needs a run's output or measures, so that the subject cannot be given it. */
bool ovid_needs_output(const struct ovid_spec *spec, uint32_t slot);

#endif
