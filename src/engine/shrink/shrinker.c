#include "engine/shrink/shrinker.h"

#include <math.h>

#include "value/compare.h"
#include "value/number.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Whole numbers are the easiest to read, then those with few digits. */
static int awkwardness(const struct ovid_choice *choice)
{
    double number = choice->value.f;

    if (number == ovid_choice_origin(choice).f)
        return 0;
    if (number == trunc(number) && fabs(number) < 0x1p53)
        return 1;
    struct ovid_decimal decimal = ovid_decimal_of(number);
    return decimal.count + (fabs(number) < 1 ? -decimal.exponent : 1);
}

static int compare_choice(const struct ovid_choice *a, const struct ovid_choice *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->kind > OVID_CHOICE_LIST || ovid_alike(a->value, b->value, OVID_IDENTICAL))
        return 0;
    if (a->kind == OVID_CHOICE_FLOAT) {
        int order = awkwardness(a) - awkwardness(b);
        order = order ? order : COMPARE(fabs(a->value.f), fabs(b->value.f));
        return order ? order : COMPARE(!!signbit(a->value.f), !!signbit(b->value.f));
    }
    /* 0, 1, -1, 2, -2 and so on. */
    ovid_wide x = ovid_as_wide(a->value), y = ovid_as_wide(b->value);
    return COMPARE(x > 0 ? 2 * x - 1 : -2 * x, y > 0 ? 2 * y - 1 : -2 * y);
}

int ovid_compare_choices(const struct ovid_choice *a, size_t a_count, const struct ovid_choice *b,
                         size_t b_count)
{
    int order = COMPARE(a_count, b_count);

    for (size_t i = 0; !order && i < a_count; i++)
        order = compare_choice(&a[i], &b[i]);
    return order;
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
                                            ? choice->value.u
                                            : ovid_value_hash(choice->value));
    }
    ovid_dict_put(&shrinker->arena, shrinker->tried, ovid_int((int64_t)hash), ovid_none());
    return shrinker->tried->size > known;
}

struct ovid_choice *ovid_draft(struct ovid_shrinker *shrinker)
{
    ovid_record_copy(&shrinker->draft, shrinker->best);
    return shrinker->draft.choices;
}

bool ovid_offer(struct ovid_shrinker *shrinker)
{
    const struct ovid_record *made = shrinker->trial->made;

    if (shrinker->out_of_time || !is_new(shrinker, &shrinker->draft))
        return false;
    enum ovid_attempt attempt = shrinker->trial->attempt(shrinker->trial, &shrinker->draft);
    shrinker->out_of_time = attempt == OVID_OUT_OF_TIME;
    if (attempt != OVID_STILL_FAILS ||
        ovid_compare_choices(made->choices, made->count, shrinker->best->choices,
                             shrinker->best->count) >= 0)
        return false;
    ovid_record_copy(shrinker->best, made);
    is_new(shrinker, made);
    shrinker->gains++;
    return true;
}

static bool run_passes(struct ovid_shrinker *shrinker, ovid_pass *const *passes)
{
    uint64_t before = shrinker->gains;
    for (; *passes; passes++)
        for (size_t i = 0; i < shrinker->best->count && !shrinker->out_of_time; i++)
            (*passes)(shrinker, i);
    return shrinker->gains > before;
}

struct ovid_shrunk ovid_shrink(struct ovid_trial *trial, struct ovid_record *best)
{
    static ovid_pass *const shapes[] = {ovid_prune_branch, ovid_delete_elements, ovid_zero_subtree,
                                        NULL};
    static ovid_pass *const values[] = {ovid_join_lists, ovid_delete_with_indexes,
                                        ovid_lower_duplicates, ovid_lower_number, NULL};
    static ovid_pass *const pairs[] = {ovid_sort_children, ovid_lower_pairs, NULL};
    static ovid_pass *const scans[] = {ovid_scan_number_range, NULL};
    struct ovid_shrinker shrinker = {.trial = trial, .best = best};

    shrinker.tried = ovid_dict_new(&shrinker.arena);
    is_new(&shrinker, best);
    for (bool gained = true, first = true; gained; first = false) {
        while (run_passes(&shrinker, shapes))
            continue;
        gained = run_passes(&shrinker, values);
        /* Pairs cost more, but cannot wait until all else is stuck: two tied numbers can each gain
         * a little for ever. */
        if (!first || !gained)
            gained |= run_passes(&shrinker, pairs);
        gained = gained || run_passes(&shrinker, scans);
    }
    ovid_record_free(&shrinker.draft);
    ovid_arena_free(&shrinker.arena);
    return (struct ovid_shrunk){shrinker.gains > 0, shrinker.out_of_time};
}
