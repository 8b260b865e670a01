#include "engine/shrink/shrinker.h"

#include "value/compare.h"

/* Only an attempt learns that time is up, so one is made after this many choices drafted in vain.
 */
enum { MOST_IDLE_WORK = 1 << 22 };

static void survey(struct ovid_shrinker *shrinker)
{
    ovid_outline_draw(&shrinker->outline, shrinker->best);
    shrinker->tree = shrinker->outline.twigs;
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
    ovid_outline_free(&shrinker->outline);
    ovid_record_free(&shrinker->draft);
    ovid_arena_free(&shrinker->arena);
}

bool ovid_can_lower(const struct ovid_shrinker *shrinker, size_t index)
{
    const struct ovid_choice *choice = &shrinker->best->choices[index];

    return ovid_is_numeric(choice) &&
           !ovid_alike(choice->value, shrinker->tree[index].origin, OVID_IDENTICAL);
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
    /* A shorter draft is judged by what it makes, as its lists still hold their old lengths. */
    bool promising =
        (draft->count < shrinker->best->count || ovid_compare_records(draft, shrinker->best) < 0) &&
        is_new(shrinker, draft);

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
