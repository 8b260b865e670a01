/* Passes for what recursive definitions and `one_of` draw: a subtree gives way to a smaller one. */
#include "engine/shrink/shrinker.h"

enum { MOST_REFITS = 3 };

/* Takes the choices from `from` up to `to` out of the draft. */
static void remove_range(struct ovid_record *draft, size_t from, size_t to)
{
    memmove(draft->choices + from, draft->choices + to,
            (draft->count - to) * sizeof *draft->choices);
    draft->count -= to - from;
}

struct siblings {
    const struct ovid_record *record;
    size_t at, end;
};

static struct siblings children_of(const struct siblings *siblings)
{
    return (struct siblings){siblings->record, siblings->at + 1,
                             ovid_record_end(siblings->record, siblings->at)};
}

/* Writes out `script`, with the choices put in that the spec `asked` for and did not find there. */
static void refit(struct ovid_record *into, struct siblings script, struct siblings asked,
                  uint32_t depth)
{
    while (script.at < script.end) {
        const struct ovid_choice *given = &script.record->choices[script.at];
        bool goes_on = asked.at < asked.end;
        const struct ovid_choice *wanted = goes_on ? &asked.record->choices[asked.at] : given;
        struct siblings below = goes_on ? children_of(&asked) : asked;

        OVID_RESERVE(into->choices, into->capacity, into->count + 1);
        into->choices[into->count] = wanted->kind == given->kind ? *given : *wanted;
        into->choices[into->count++].depth = depth;
        if (wanted->kind == given->kind) {
            /* What another branch asked for says nothing of this one. */
            bool strayed = given->kind == OVID_CHOICE_BRANCH && given->value.i != wanted->value.i;
            refit(into, children_of(&script), strayed ? (struct siblings){0} : below, depth + 1);
            script.at = ovid_record_end(script.record, script.at);
        } else if (!ovid_is_numeric(wanted)) {
            refit(into, script, below, depth + 1);
            return;
        }
        asked.at = below.end;
    }
}

/* A definition that counts its depth draws otherwise near the top than at the bottom, so what was
 * lifted may no longer fit. */
static bool offer_refitted(struct ovid_shrinker *shrinker)
{
    const struct ovid_record *made = shrinker->trial->made;
    struct ovid_record script = shrinker->draft;

    shrinker->draft = (struct ovid_record){0};
    refit(&shrinker->draft, (struct siblings){&script, 0, script.count},
          (struct siblings){made, 0, made->count}, 0);
    ovid_record_free(&script);
    return ovid_offer(shrinker);
}

/* Writes the siblings from `from` up to `to` at the draft's end, at that depth. */
static void append(struct ovid_shrinker *shrinker, size_t from, size_t to, uint32_t depth)
{
    const struct ovid_choice *choices = shrinker->best->choices;
    struct ovid_record *draft = &shrinker->draft;

    for (size_t at = from; at < to; at++) {
        draft->choices[draft->count] = choices[at];
        draft->choices[draft->count++].depth -= choices[from].depth - depth;
    }
}

/* Ends the draft before a subtree, so that other choices can be appended in its place. */
static void begin_replacing(struct ovid_shrinker *shrinker, size_t index)
{
    ovid_draft(shrinker);
    shrinker->draft.count = index;
}

static bool offer_replacement(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;
    size_t end = shrinker->tree[index].end;

    memcpy(shrinker->draft.choices + shrinker->draft.count, best->choices + end,
           (best->count - end) * sizeof *best->choices);
    shrinker->draft.count += best->count - end;
    bool gained = ovid_offer(shrinker);
    for (int refits = 0; !gained && shrinker->attempted && refits < MOST_REFITS; refits++)
        gained = offer_refitted(shrinker);
    return gained;
}

static bool are_akin(const struct ovid_choice *a, const struct ovid_choice *b)
{
    return a->kind == b->kind && a->site == b->site;
}

/* The elements of a pinned value carry their shapes, which a part lifted from within would change.
 */
static bool is_pinned(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_choice *choice = &shrinker->best->choices[index];

    choice += choice->kind == OVID_CHOICE_LIST && shrinker->tree[index].children;
    return choice->kind == OVID_CHOICE_SPAN && choice->value.type != OVID_NONE;
}

/* The first choice from `at` up to `end` that is akin to `model`, or else `end`. */
static size_t next_akin(const struct ovid_shrinker *shrinker, size_t model, size_t at, size_t end)
{
    while (at < end && (!are_akin(&shrinker->best->choices[at], &shrinker->best->choices[model]) ||
                        is_pinned(shrinker, at)))
        at++;
    return at;
}

/* A subtree gives way to one within it that the same piece of the spec drew. */
static bool lift(struct ovid_shrinker *shrinker, size_t index, bool nearest_only)
{
    size_t end = shrinker->tree[index].end;

    for (size_t inner = index + 1;
         !shrinker->out_of_time && (inner = next_akin(shrinker, index, inner, end)) < end;
         inner = nearest_only ? shrinker->tree[inner].end : inner + 1) {
        begin_replacing(shrinker, index);
        append(shrinker, inner, shrinker->tree[inner].end, shrinker->best->choices[index].depth);
        if (offer_replacement(shrinker, index))
            return true;
    }
    return false;
}

/* An element gives way to the elements of the lists within it, as a block to its statements. */
static bool flatten(struct ovid_shrinker *shrinker, size_t index)
{
    size_t list = shrinker->tree[index].parent, end = shrinker->tree[index].end;

    if (list == OVID_NO_PARENT || shrinker->best->choices[list].kind != OVID_CHOICE_LIST ||
        next_akin(shrinker, list, index, end) == end)
        return false;
    begin_replacing(shrinker, index);
    for (size_t inner = index; (inner = next_akin(shrinker, list, inner, end)) < end;
         inner = shrinker->tree[inner].end)
        append(shrinker, inner + 1, shrinker->tree[inner].end,
               shrinker->best->choices[index].depth);
    return offer_replacement(shrinker, index);
}

static bool try_branch(struct ovid_shrinker *shrinker, size_t index, int64_t branch,
                       bool keep_draws)
{
    ovid_draft(shrinker)[index].value = ovid_int(branch);
    if (!keep_draws)
        remove_range(&shrinker->draft, index + 1, shrinker->tree[index].end);
    return ovid_offer(shrinker);
}

/* Whether the subtree holds nothing but what an empty script gives. */
static bool is_plain(const struct ovid_shrinker *shrinker, size_t index)
{
    for (size_t at = index; at < shrinker->tree[index].end; at++) {
        const struct ovid_choice *choice = &shrinker->best->choices[at];
        bool counts = choice->kind == OVID_CHOICE_BRANCH || choice->kind == OVID_CHOICE_LIST;
        if (counts ? choice->value.i > choice->low.i : ovid_can_lower(shrinker, at))
            return false;
    }
    return true;
}

/* The outermost of the spans that hold this choice and nothing else, or the choice itself. */
static size_t wrapper(const struct ovid_shrinker *shrinker, size_t index)
{
    while (index && shrinker->tree[index].parent == index - 1 &&
           shrinker->tree[index - 1].children == 1 &&
           shrinker->best->choices[index - 1].kind == OVID_CHOICE_SPAN)
        index--;
    return index;
}

/* A replay fills an empty span with the simplest choices. Numbers and lists have passes for that.
 */
static bool try_emptying(struct ovid_shrinker *shrinker, size_t index)
{
    size_t core = ovid_unwrap(shrinker, index);
    enum ovid_choice_kind kind = shrinker->best->choices[core].kind;

    if ((kind != OVID_CHOICE_BRANCH && kind != OVID_CHOICE_SPAN) ||
        wrapper(shrinker, index) != index || is_plain(shrinker, index))
        return false;
    /* No branch matches a span, so that leaves it to the spec to pick one that ends. */
    ovid_draft(shrinker)[index].kind = OVID_CHOICE_SPAN;
    remove_range(&shrinker->draft, index + 1, shrinker->tree[index].end);
    return ovid_offer(shrinker);
}

void ovid_prune_tree(struct ovid_shrinker *shrinker, size_t index)
{
    if (try_emptying(shrinker, index))
        return;
    while (index < shrinker->best->count &&
           (flatten(shrinker, index) || lift(shrinker, index, true)))
        continue;
}

void ovid_lift_descendants(struct ovid_shrinker *shrinker, size_t index)
{
    lift(shrinker, index, false);
}

/* A later branch is simpler too if it draws less. */
void ovid_try_branches(struct ovid_shrinker *shrinker, size_t index)
{
    struct ovid_choice root = shrinker->best->choices[index];

    if (root.kind != OVID_CHOICE_BRANCH)
        return;
    int64_t last = shrinker->tree[index].end - index > 2 ? root.high.i : root.value.i;
    for (int64_t branch = 0; branch <= last && !shrinker->out_of_time; branch++)
        if (branch != root.value.i && (try_branch(shrinker, index, branch, true) ||
                                       try_branch(shrinker, index, branch, false)))
            return;
}

/* [[a], [b]] becomes [[a, b]]. */
void ovid_join_lists(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_record *best = shrinker->best;

    while (index < best->count && best->choices[index].kind == OVID_CHOICE_LIST) {
        size_t end = shrinker->tree[index].end,
               outer = shrinker->tree[wrapper(shrinker, index)].parent;
        if (outer == OVID_NO_PARENT || best->choices[outer].kind != OVID_CHOICE_LIST ||
            end == shrinker->tree[outer].end)
            return;
        size_t next = ovid_unwrap(shrinker, end);
        if (!are_akin(&best->choices[next], &best->choices[index]) ||
            best->choices[next].depth != best->choices[index].depth)
            return;
        ovid_draft(shrinker);
        remove_range(&shrinker->draft, end, next + 1);
        if (!ovid_offer(shrinker))
            return;
    }
}
