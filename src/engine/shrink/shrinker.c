#include "engine/shrink/shrinker.h"

#include <stdlib.h>

#include "value/compare.h"

/* Only an attempt learns that time is up, so one is made after this many choices drafted in vain.
 */
enum { MOST_IDLE_WORK = 1 << 22 };

static void find_pick_origins(struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_choice *choices = shrinker->best->choices;
    size_t count = (size_t)shrinker->tree[index].children, first_free = 0;
    bool *taken = ovid_alloc(count + 1);

    for (size_t at = index + 1; at <= index + count; at++) {
        while (taken[first_free])
            first_free++;
        shrinker->tree[at].origin = ovid_int((int64_t)first_free);
        if (choices[at].value.u < count)
            taken[choices[at].value.u] = true;
    }
    free(taken);
}

static void survey(struct ovid_shrinker *shrinker)
{
    const struct ovid_record *best = shrinker->best;
    size_t open = OVID_NO_PARENT;

    OVID_RESERVE(shrinker->tree, shrinker->tree_capacity, best->count);
    struct ovid_site *tree = shrinker->tree;
    for (size_t at = 0; at < best->count; open = at++) {
        const struct ovid_choice *choice = &best->choices[at];
        for (; open != OVID_NO_PARENT && best->choices[open].depth >= choice->depth;
             open = tree[open].parent)
            tree[open].end = at;
        tree[at] = (struct ovid_site){
            .end = best->count,
            .parent = open,
            .position = open == OVID_NO_PARENT ? 0 : tree[open].children++,
            .origin = ovid_is_numeric(choice) ? ovid_choice_origin(choice) : ovid_none()};
    }
    for (size_t at = 0; at < best->count; at++)
        if (best->choices[at].kind == OVID_CHOICE_PICKS)
            find_pick_origins(shrinker, at);
}

static bool is_new(struct ovid_shrinker *shrinker, const struct ovid_record *record)
{
    uint64_t hash = 0;
    uint32_t known = shrinker->tried->size;

    for (size_t i = 0; i < record->count; i++) {
        const struct ovid_choice *choice = &record->choices[i];
        hash = ovid_hash_word(hash, (uint64_t)choice->depth << 8 | choice->kind);
        if (choice->kind != OVID_CHOICE_LIST)
            hash = ovid_hash_word(hash, ovid_is_number(choice->value)
                                            ? choice->value.u + ovid_mix(choice->value.type)
                                            : ovid_value_hash(choice->value));
    }
    ovid_dict_put(&shrinker->arena, shrinker->tried, ovid_int((int64_t)hash), ovid_none());
    return shrinker->tried->size > known;
}

void ovid_shrinker_init(struct ovid_shrinker *shrinker, struct ovid_trial *trial,
                        struct ovid_record *best)
{
    *shrinker = (struct ovid_shrinker){.trial = trial, .best = best};
    shrinker->tried = ovid_dict_new(&shrinker->arena);
    survey(shrinker);
}

void ovid_shrinker_free(struct ovid_shrinker *shrinker)
{
    free(shrinker->tree);
    ovid_record_free(&shrinker->draft);
    ovid_arena_free(&shrinker->arena);
}

bool ovid_can_lower(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_choice *choice = &shrinker->best->choices[index];

    return ovid_is_numeric(choice) &&
           !ovid_alike(choice->value, shrinker->tree[index].origin, OVID_IDENTICAL);
}

size_t ovid_child(const struct ovid_shrinker *shrinker, size_t index, int64_t position)
{
    size_t at = index + 1;

    while (position--)
        at = shrinker->tree[at].end;
    return at;
}

size_t ovid_unwrap(const struct ovid_shrinker *shrinker, size_t index)
{
    while (shrinker->best->choices[index].kind == OVID_CHOICE_SPAN &&
           shrinker->tree[index].children == 1)
        index++;
    return index;
}

struct ovid_choice *ovid_draft(struct ovid_shrinker *shrinker)
{
    ovid_record_copy(&shrinker->draft, shrinker->best);
    shrinker->idle_work += shrinker->best->count;
    return shrinker->draft.choices;
}

bool ovid_probe(struct ovid_shrinker *shrinker)
{
    if (shrinker->out_of_time)
        return false;
    enum ovid_attempt attempt = shrinker->trial->attempt(shrinker->trial, &shrinker->draft);
    shrinker->idle_work = 0;
    shrinker->out_of_time = attempt == OVID_OUT_OF_TIME;
    shrinker->attempted = !shrinker->out_of_time;
    return attempt == OVID_STILL_FAILS;
}

bool ovid_offer(struct ovid_shrinker *shrinker)
{
    const struct ovid_record *made = shrinker->trial->made, *draft = &shrinker->draft;
    bool promising = ovid_compare_records(draft, shrinker->best) < 0 && is_new(shrinker, draft);

    shrinker->attempted = false;
    if (!promising && shrinker->idle_work < MOST_IDLE_WORK)
        return false;
    bool fails = ovid_probe(shrinker);
    if (shrinker->attempted)
        is_new(shrinker, made);
    if (!fails || ovid_compare_records(made, shrinker->best) >= 0)
        return false;
    ovid_record_copy(shrinker->best, made);
    survey(shrinker);
    shrinker->gains++;
    return true;
}
