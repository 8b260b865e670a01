/* Passes that bring the simpler of several siblings to the front. */
#include <stdlib.h>

#include "engine/shrink/shrinker.h"

struct subtree {
    const struct ovid_choice *choices;
    size_t count;
    int64_t position;
};

static struct subtree subtree_at(const struct ovid_shrinker *shrinker, size_t index)
{
    return (struct subtree){&shrinker->best->choices[index], shrinker->tree[index].end - index,
                            shrinker->tree[index].position};
}

static int compare_subtrees(const void *a, const void *b)
{
    const struct subtree *x = a, *y = b;
    int order = ovid_compare_choices(x->choices, y->choices, OVID_MIN(x->count, y->count));

    return order ? order : (x->position > y->position) - (x->position < y->position);
}

/* What pointed at an element of the list moves with it. */
static void follow_picks(struct ovid_shrinker *shrinker, size_t first, const struct subtree *order,
                         int64_t count)
{
    const struct ovid_twig *list = &shrinker->tree[shrinker->tree[first].parent];
    int64_t from = shrinker->tree[first].position, *moved = ovid_alloc(count * sizeof *moved);

    for (int64_t i = 0; i < count; i++)
        moved[order[i].position - from] = from + i;
    for (size_t at = list->end; at < shrinker->draft.count; at++) {
        struct ovid_choice *choice = &shrinker->draft.choices[at];
        if (ovid_points_into(choice, list->children) && choice->value.i >= from &&
            choice->value.i < from + count)
            choice->value.i = moved[choice->value.i - from];
    }
    free(moved);
}

static bool try_order(struct ovid_shrinker *shrinker, size_t first, const struct subtree *order,
                      int64_t count, bool with_picks)
{
    struct ovid_choice *into = ovid_draft(shrinker) + first;

    for (int64_t i = 0; i < count; into += order[i++].count)
        memcpy(into, order[i].choices, order[i].count * sizeof *into);
    if (with_picks)
        follow_picks(shrinker, first, order, count);
    return ovid_offer(shrinker);
}

/* Sorts `count` siblings. True if they are then in order. */
static bool try_sorting(struct ovid_shrinker *shrinker, size_t first, int64_t count)
{
    struct subtree *order = ovid_alloc(count * sizeof *order);
    size_t parent = shrinker->tree[first].parent, at = first;
    bool sorted = true;

    for (int64_t i = 0; i < count; at += order[i++].count) {
        order[i] = subtree_at(shrinker, at);
        sorted = sorted && (i == 0 || compare_subtrees(&order[i - 1], &order[i]) <= 0);
    }
    if (!sorted) {
        bool listed =
            parent != OVID_NO_PARENT && shrinker->best->choices[parent].kind == OVID_CHOICE_LIST;
        qsort(order, count, sizeof *order, compare_subtrees);
        sorted = try_order(shrinker, first, order, count, listed) ||
                 (listed && try_order(shrinker, first, order, count, false));
    }
    free(order);
    return sorted;
}

static void sort_run(struct ovid_shrinker *shrinker, size_t index, int64_t from, int64_t count)
{
    if (count < 2 || shrinker->out_of_time || index >= shrinker->best->count ||
        from + count > shrinker->tree[index].children ||
        try_sorting(shrinker, ovid_child(shrinker, index, from), count))
        return;
    sort_run(shrinker, index, from, count / 2);
    sort_run(shrinker, index, from + count / 2, count - count / 2);
}

/* All of it, or else each half. Sorted picks are a shuffle that moves nothing. */
void ovid_sort_list(struct ovid_shrinker *shrinker, size_t index)
{
    enum ovid_choice_kind kind = shrinker->best->choices[index].kind;

    if (kind >= OVID_CHOICE_LIST && kind <= OVID_CHOICE_PICKS)
        sort_run(shrinker, index, 0, shrinker->tree[index].children);
}

void ovid_swap_siblings(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_choice *choices = shrinker->best->choices;
    size_t next = shrinker->tree[index].end;

    if (next < shrinker->best->count &&
        shrinker->tree[next].parent == shrinker->tree[index].parent &&
        choices[ovid_unwrap(shrinker, next)].kind == choices[ovid_unwrap(shrinker, index)].kind)
        try_sorting(shrinker, index, 2);
}
