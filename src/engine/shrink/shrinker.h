/* shrinker.h: what the shrinking passes share. A pass edits a copy of the best record and offers
 * it. */
#ifndef OVID_ENGINE_SHRINK_SHRINKER_H
#define OVID_ENGINE_SHRINK_SHRINKER_H

#include "engine/shrink/shrink.h"

struct ovid_shrinker {
    struct ovid_trial *trial;
    struct ovid_record *best;
    struct ovid_record draft;
    struct ovid_arena arena;
    struct ovid_dict *tried; /* hashes of drafts */
    uint64_t gains;
    bool out_of_time;
};

/* The draft's choices, as a fresh copy of the best. */
struct ovid_choice *ovid_draft(struct ovid_shrinker *shrinker);

/* True if the draft led to a simpler failure, which is then the best. */
bool ovid_offer(struct ovid_shrinker *shrinker);

/* Negative if the first run of choices is the simpler. */
int ovid_compare_choices(const struct ovid_choice *a, size_t a_count, const struct ovid_choice *b,
                         size_t b_count);

static inline bool ovid_is_numeric(const struct ovid_choice *choice)
{
    return choice->kind <= OVID_CHOICE_INDEX;
}

/* A pass works at one choice of the best record. After a gain that index may hold another choice.
 */
typedef void ovid_pass(struct ovid_shrinker *shrinker, size_t index);

ovid_pass ovid_delete_elements, ovid_delete_with_indexes;
ovid_pass ovid_prune_branch, ovid_zero_subtree, ovid_join_lists, ovid_sort_children;
ovid_pass ovid_lower_number, ovid_lower_duplicates, ovid_lower_pairs, ovid_scan_number_range;

#endif
