/* Passes that replace, join or reorder whole subtrees of choices. */
#include <stdlib.h>

#include "engine/shrink/shrinker.h"

/* Takes the choices from `from` up to `to` out of the draft. */
static void remove_range(struct ovid_record *draft, size_t from, size_t to)
{
    memmove(draft->choices + from, draft->choices + to,
            (draft->count - to) * sizeof *draft->choices);
    draft->count -= to - from;
}

static bool try_descendant(struct ovid_shrinker *shrinker, size_t index, size_t inner)
{
    size_t end = ovid_record_end(shrinker->best, index),
           inner_end = ovid_record_end(shrinker->best, inner);
    struct ovid_choice *choices = ovid_draft(shrinker);
    uint32_t rise = choices[inner].depth - choices[index].depth;

    for (size_t at = inner; at < inner_end; at++)
        choices[at].depth -= rise;
    remove_range(&shrinker->draft, inner_end, end);
    remove_range(&shrinker->draft, index, inner);
    return ovid_offer(shrinker);
}

static bool try_branch(struct ovid_shrinker *shrinker, size_t index, int64_t branch,
                       bool keep_draws)
{
    ovid_draft(shrinker)[index].value = ovid_int(branch);
    if (!keep_draws)
        remove_range(&shrinker->draft, index + 1, ovid_record_end(shrinker->best, index));
    return ovid_offer(shrinker);
}

void ovid_prune_branch(struct ovid_shrinker *shrinker, size_t index)
{
    struct ovid_choice root = shrinker->best->choices[index];

    if (root.kind != OVID_CHOICE_BRANCH && root.kind != OVID_CHOICE_LIST)
        return;
    size_t end = ovid_record_end(shrinker->best, index);
    /* A later branch is simpler too if it draws less. */
    for (int64_t branch = 0; root.kind == OVID_CHOICE_BRANCH &&
                             branch <= (end > index + 1 ? root.high.i : root.value.i);
         branch++)
        if (try_branch(shrinker, index, branch, false))
            return;
    for (size_t inner = index + 1; inner < end && !shrinker->out_of_time; inner++)
        if (shrinker->best->choices[inner].kind == root.kind &&
            shrinker->best->choices[inner].site == root.site &&
            try_descendant(shrinker, index, inner))
            return;
    for (int64_t branch = 0; root.kind == OVID_CHOICE_BRANCH && branch < root.value.i; branch++)
        if (try_branch(shrinker, index, branch, true))
            return;
}

void ovid_zero_subtree(struct ovid_shrinker *shrinker, size_t index)
{
    if (ovid_is_numeric(&shrinker->best->choices[index]))
        return;
    struct ovid_choice *choices = ovid_draft(shrinker);
    for (size_t at = index + 1, end = ovid_record_end(shrinker->best, index); at < end; at++)
        if (ovid_is_numeric(&choices[at]))
            choices[at].value = ovid_choice_origin(&choices[at]);
    ovid_offer(shrinker);
}

/* [[a], [b]] becomes [[a, b]]. */
void ovid_join_lists(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    while (index < best->count && best->choices[index].kind == OVID_CHOICE_LIST) {
        size_t end = ovid_record_end(best, index), next = end;
        while (next < best->count && best->choices[next].kind == OVID_CHOICE_SPAN)
            next++;
        if (next == best->count || best->choices[next].site != best->choices[index].site ||
            best->choices[next].depth != best->choices[index].depth ||
            best->choices[next].kind != OVID_CHOICE_LIST)
            return;
        ovid_draft(shrinker);
        remove_range(&shrinker->draft, end, next + 1);
        if (!ovid_offer(shrinker))
            return;
    }
}

struct subtree {
    const struct ovid_choice *choices;
    size_t count;
};

static int compare_subtrees(const void *a, const void *b)
{
    const struct subtree *x = a, *y = b;

    return ovid_compare_choices(x->choices, x->count, y->choices, y->count);
}

static bool try_order(struct ovid_shrinker *shrinker, size_t at, const struct subtree *subtrees,
                      size_t count)
{
    struct ovid_choice *choices = ovid_draft(shrinker);

    for (size_t i = 0; i < count; at += subtrees[i++].count)
        memcpy(choices + at, subtrees[i].choices, subtrees[i].count * sizeof *choices);
    return ovid_offer(shrinker);
}

static bool try_sorting(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    size_t count = 0, end = ovid_record_end(best, index);
    struct subtree *children = ovid_alloc((end - index) * sizeof *children);

    for (size_t at = index + 1; at < end; at += children[count++].count)
        children[count] = (struct subtree){best->choices + at, ovid_record_end(best, at) - at};
    qsort(children, count, sizeof *children, compare_subtrees);
    bool gained = try_order(shrinker, index + 1, children, count);
    free(children);
    return gained;
}

/* Sorts a list's elements; and swaps any subtree with its next sibling, if that is simpler. */
void ovid_sort_children(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    if (best->choices[index].kind == OVID_CHOICE_LIST && try_sorting(shrinker, index))
        return;
    size_t next = ovid_record_end(best, index);
    if (next == best->count || best->choices[next].depth != best->choices[index].depth)
        return;
    struct subtree pair[] = {{best->choices + next, ovid_record_end(best, next) - next},
                             {best->choices + index, next - index}};
    if (compare_subtrees(&pair[0], &pair[1]) < 0)
        try_order(shrinker, index, pair, 2);
}
