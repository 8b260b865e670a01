/* shrinker.h: what the shrinking passes share. A pass edits a draft of the best record and offers
 * it.
 *
 * Rules for a pass:
 * - It knows choices, never the spec or the subject.
 * - It may offer anything. A draft that is no simpler, or was offered before, costs no attempt.
 * - A draft costs time in proportion to the record, so it first makes sure of something to change.
 * - After a gain, an index may hold another choice or none, and pointers into the best are stale.
 */
#ifndef OVID_ENGINE_SHRINK_SHRINKER_H
#define OVID_ENGINE_SHRINK_SHRINKER_H

#include "engine/shrink/order.h"
#include "engine/shrink/outline.h"
#include "engine/shrink/shrink.h"

struct ovid_shrinker {
    struct ovid_trial *trial;
    struct ovid_record *best;
    struct ovid_outline outline;  /* of the best */
    const struct ovid_twig *tree; /* its twigs */
    struct ovid_record draft;
    struct ovid_arena arena;
    struct ovid_dict *tried; /* hashes of drafts */
    uint64_t gains;
    size_t idle_work; /* choices drafted since the last attempt */
    bool attempted;   /* the last offer was run, so the trial holds what it made */
    bool out_of_time;
};

void ovid_shrinker_init(struct ovid_shrinker *shrinker, struct ovid_trial *trial,
                        struct ovid_record *best);
void ovid_shrinker_free(struct ovid_shrinker *shrinker);

/* The draft's choices, as a fresh copy of the best. */
struct ovid_choice *ovid_draft(struct ovid_shrinker *shrinker);

/* True if the draft led to a simpler failure, which is then the best. */
bool ovid_offer(struct ovid_shrinker *shrinker);

/* Whether the draft fails, simpler or not. The best stays. */
bool ovid_probe(struct ovid_shrinker *shrinker);

/* Whether the best record has a number there that could be simpler. */
bool ovid_can_lower(const struct ovid_shrinker *shrinker, size_t index);

static inline bool ovid_is_pick(const struct ovid_shrinker *shrinker, size_t index)
{
    size_t parent = shrinker->tree[index].parent;

    return parent != OVID_NO_PARENT && shrinker->best->choices[parent].kind == OVID_CHOICE_PICKS;
}

/* Whether the choice's bounds are those of an index into a list of that length, or of a cut in it.
 */
static inline bool ovid_points_into(const struct ovid_choice *choice, int64_t length)
{
    return (choice->kind == OVID_CHOICE_INTEGER || choice->kind == OVID_CHOICE_INDEX) &&
           choice->low.i == 0 &&
           (choice->high.i == length - 1 ||
            (choice->kind == OVID_CHOICE_INTEGER && choice->high.i == length));
}

/* The index of a choice's child; one past the last child is the choice's end. */
static inline size_t ovid_child(const struct ovid_shrinker *shrinker, size_t index,
                                int64_t position)
{
    const struct ovid_twig *node = &shrinker->tree[index];

    return position < node->children ? shrinker->outline.children[node->first_child + position]
                                     : node->end;
}

/* What the spans that start at `index` hold, as long as each holds one thing. */
size_t ovid_unwrap(const struct ovid_shrinker *shrinker, size_t index);

/* A pass works at one choice of the best record. */
typedef void ovid_pass(struct ovid_shrinker *shrinker, size_t index);

ovid_pass ovid_thin_list, ovid_delete_elements, ovid_delete_with_company, ovid_delete_neighbours,
    ovid_delete_picks, ovid_lower_length;
ovid_pass ovid_prune_tree, ovid_try_branches, ovid_lift_descendants, ovid_join_lists;
ovid_pass ovid_sort_list, ovid_swap_siblings;
ovid_pass ovid_zero_number, ovid_lower_number, ovid_scan_number_range;
ovid_pass ovid_level_numbers, ovid_lower_cluster, ovid_translate_numbers, ovid_pour_number,
    ovid_lower_pairs, ovid_exchange_values, ovid_redraw_floats;

#endif
