/* The order of the passes. Time may run out at any moment, so those that gain the most for an
 * attempt come first, and those that seldom gain wait until the others are stuck. */
#include "engine/shrink/shrinker.h"

enum { MOST_SCANNED = 64 };

static bool run_passes(struct ovid_shrinker *shrinker, ovid_pass *const *passes)
{
    uint64_t before = shrinker->gains;

    for (; *passes; passes++)
        for (size_t i = 0; i < shrinker->best->count && !shrinker->out_of_time; i++)
            if (!shrinker->tree[i].repeats)
                (*passes)(shrinker, i);
    return shrinker->gains > before;
}

#define RUN(...) run_passes(&shrinker, (ovid_pass *const[]){__VA_ARGS__, NULL})

/* Level by level, so that the large parts of every input and transformation go before any detail.
 */
static void cut_back(struct ovid_shrinker *shrinker)
{
    const struct ovid_record *best = shrinker->best;
    bool found = true;

    for (uint32_t depth = 0; found; depth++) {
        found = false;
        for (size_t i = 0; i < best->count && !shrinker->out_of_time; i++) {
            if (best->choices[i].depth != depth || shrinker->tree[i].repeats)
                continue;
            found = true;
            ovid_prune_tree(shrinker, i);
            ovid_thin_list(shrinker, i);
        }
    }
}

/* Scans cost dozens of attempts for each number, and nobody reads hundreds of numbers. */
static bool has_few_numbers(const struct ovid_shrinker *shrinker)
{
    size_t count = 0;

    for (size_t i = 0; i < shrinker->best->count; i++)
        count += ovid_can_lower(shrinker, i) && !shrinker->tree[i].repeats;
    return count <= MOST_SCANNED;
}

struct ovid_shrunk ovid_shrink(struct ovid_trial *trial, struct ovid_record *best)
{
    struct ovid_shrinker shrinker;

    ovid_shrinker_init(&shrinker, trial, best);
    cut_back(&shrinker);
    RUN(ovid_zero_number);
    for (bool gained = true, first = true; gained; first = false) {
        while (
            RUN(ovid_delete_elements, ovid_join_lists, ovid_prune_tree, ovid_delete_with_company))
            continue;
        gained = RUN(ovid_level_numbers, ovid_lower_cluster, ovid_lower_number, ovid_sort_list);
        /* These cannot wait until all else is stuck: two tied numbers can each gain a little for
         * ever. */
        if (!first || !gained)
            gained |= RUN(ovid_try_branches, ovid_pour_number, ovid_translate_numbers,
                          ovid_lower_pairs, ovid_swap_siblings);
        gained = gained ||
                 RUN(ovid_lower_length, ovid_delete_picks, ovid_delete_neighbours,
                     ovid_lift_descendants, ovid_exchange_values) ||
                 (has_few_numbers(&shrinker) && RUN(ovid_scan_number_range, ovid_redraw_floats));
    }
    ovid_shrinker_free(&shrinker);
    return (struct ovid_shrunk){shrinker.gains > 0, shrinker.out_of_time};
}
