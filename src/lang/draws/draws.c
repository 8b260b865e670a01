#include "lang/draws/draws.h"

#include <float.h>
#include <math.h>

#include "lang/access.h"
#include "lang/bulk.h"
#include "lang/draws/bias.h"
#include "lang/runs.h"
#include "value/compare.h"

enum { FRESH_TRIES = 100, BIASED_FRESH_TRIES = 4, LARGEST_TREE = 400, DEFAULT_LONGEST = 20 };

/* No double is further than this many deviations from the mean in a Box-Muller draw. */
#define NORMAL_REACH 9.0

OVID_COLD static struct ovid_value empty_range(struct ovid_evaluator *ev,
                                               const struct ovid_node *call, struct ovid_value low,
                                               struct ovid_value high)
{
    ovid_error(ev, "`%s` has nothing to draw from %s to %s", call->builtin->name,
               ovid_show(ev, low), ovid_show(ev, high));
    return ovid_advise(
        ev,
        "the lower bound comes first; if a bound is computed, rule this case out with `assume`");
}

static double stratum(struct ovid_chooser *chooser, const struct ovid_node *call)
{
    uint64_t name = ovid_hash_word(call->place.source->size, call->place.start);

    return ovid_strata_share(&chooser->strata, call, name, &chooser->stream.random);
}

static double draw_between(struct ovid_chooser *chooser, const struct ovid_node *call, double low,
                           double high)
{
    if (OVID_LIKELY(!chooser->strata.count))
        return ovid_draw_uniform(&chooser->stream.random, low, high);
    double share = stratum(chooser, call);
    return fmin(fmax(low * (1 - share) + high * share, low), high);
}

static uint32_t choose_index(struct ovid_chooser *chooser, const struct ovid_node *call,
                             uint32_t count)
{
    chooser->site = call;
    if (OVID_LIKELY(!chooser->strata.count))
        return ovid_choose_index(chooser, count);
    return (uint32_t)ovid_choose(chooser, OVID_CHOICE_INDEX,
                                 ovid_int((int64_t)(stratum(chooser, call) * count)), ovid_int(0),
                                 ovid_int(count - 1))
        .i;
}

OVID_COLD static double normal_quantile(double share)
{
    double low = -NORMAL_REACH, high = NORMAL_REACH;

    for (int step = 0; step < 60; step++)
        *(erfc(-(low + high) / 2 * M_SQRT1_2) / 2 < share ? &low : &high) = (low + high) / 2;
    return low;
}

static OVID_BUILTIN(integers)
{
    ovid_wide low = ovid_as_wide(ovid_or(args[0], ovid_int(INT64_MIN))),
              high = ovid_as_wide(ovid_or(args[1], ovid_int(INT64_MAX)));

    if (low > high)
        return empty_range(ev, call, ovid_integer(low), ovid_integer(high));
    if (high - low > UINT64_MAX)
        return ovid_error(ev, "a range can hold at most 2**64 ints");
    ev->chooser.site = call;
    ovid_wide drawn = OVID_UNLIKELY(ev->chooser.strata.count)
                          ? OVID_MIN(high - low, (ovid_wide)(stratum(&ev->chooser, call) *
                                                             (double)(high - low + 1))) +
                                low
                          : ovid_draw_integer(&ev->chooser, low, high);
    return ovid_choose(&ev->chooser, OVID_CHOICE_INTEGER, ovid_integer(drawn), ovid_integer(low),
                       ovid_integer(high));
}

enum { BIASED, UNIFORM, LOG_UNIFORM };

static OVID_BUILTIN(floats)
{
    double low = ovid_is_set(args[0]) ? ovid_as_double(args[0]) : -DBL_MAX,
           high = ovid_is_set(args[1]) ? ovid_as_double(args[1]) : DBL_MAX;
    struct ovid_chooser *chooser = &ev->chooser;
    int variant = call->builtin->variant;
    double value;

    if (variant == BIASED) {
        low = OVID_MAX(-DBL_MAX, low);
        high = OVID_MIN(DBL_MAX, high);
    }
    if (!(low <= high && low >= -DBL_MAX && high <= DBL_MAX))
        return empty_range(ev, call, ovid_float(low), ovid_float(high));
    if (variant == BIASED && OVID_LIKELY(!chooser->strata.count))
        value = ovid_draw_float(chooser, low, high);
    else if (variant != LOG_UNIFORM)
        value = draw_between(chooser, call, low, high);
    else if (low > 0)
        value = fmin(fmax(exp(draw_between(chooser, call, log(low), log(high))), low), high);
    else
        return ovid_error(ev, "`log_uniform` needs bounds above 0, not %s", ovid_show(ev, args[0]));
    chooser->site = call;
    return ovid_choose(chooser, OVID_CHOICE_FLOAT, ovid_float(value), ovid_float(low),
                       ovid_float(high));
}

/* The choice is the deviation, so that shrinking leads to the mean. */
static OVID_BUILTIN(normal)
{
    struct ovid_random *random = &ev->chooser.stream.random;
    double radius = sqrt(-2 * log(1 - ovid_random_unit(random))),
           deviation = radius * cos(2 * M_PI * ovid_random_unit(random));

    if (!(ovid_as_double(args[1]) >= 0))
        return ovid_error(ev, "a standard deviation cannot be %s", ovid_show(ev, args[1]));
    if (ev->chooser.strata.count)
        deviation = normal_quantile(stratum(&ev->chooser, call));
    ev->chooser.site = call;
    deviation = ovid_choose(&ev->chooser, OVID_CHOICE_FLOAT, ovid_float(deviation),
                            ovid_float(-NORMAL_REACH), ovid_float(NORMAL_REACH))
                    .f;
    return ovid_float(ovid_as_double(args[0]) + ovid_as_double(args[1]) * deviation);
}

static OVID_BUILTIN(booleans)
{
    return ovid_bool(choose_index(&ev->chooser, call, 2));
}

static bool winds_down(const struct ovid_chooser *chooser)
{
    return chooser->tree_depth > chooser->tree_depth_limit || chooser->tree_size > LARGEST_TREE;
}

/* A grammar whose rules recurse more often than they end would never stop, so each tree gets a
 * depth, past which it takes the shortest way out. */
static void enter_tree(struct ovid_chooser *chooser)
{
    static const uint8_t depths[] = {2, 3, 4, 5, 6, 8, 12, 32};

    if (chooser->tree_depth++ == 0) {
        chooser->tree_depth_limit =
            depths[ovid_random_below(&chooser->stream.random, OVID_COUNT(depths))];
        chooser->tree_size = 0;
    }
    chooser->tree_size++;
}

int64_t ovid_choose_list_length(struct ovid_evaluator *ev, const struct ovid_value *bounds,
                                const struct ovid_node *call)
{
    ovid_wide least = ovid_as_wide(ovid_or(bounds[0], ovid_int(0))),
              most = ovid_is_set(bounds[1]) ? ovid_as_wide(bounds[1]) : least + DEFAULT_LONGEST;

    if (least < 0 || least > most) {
        empty_range(ev, call, ovid_integer(least), ovid_integer(most));
        return -1;
    }
    if (most > OVID_MAX_ITEMS) {
        ovid_new_items(ev, most);
        return -1;
    }
    if (call->recurses && winds_down(&ev->chooser) && !ev->chooser.script)
        most = least;
    ev->chooser.site = call;
    return ovid_choose_length(&ev->chooser, (uint32_t)least, (uint32_t)most);
}

/* Long lists of numbers are the commonest input of all, so they skip the evaluator. */
static bool fill_with_integers(struct ovid_evaluator *ev, const struct ovid_node *element,
                               struct ovid_value *items, int64_t count)
{
    if (ev->chooser.record || ev->chooser.strata.count || element->kind != OVID_CALL_BUILTIN ||
        element->builtin->call != integers)
        return false;
    struct ovid_value low = element->kids[0]->value, high = element->kids[1]->value;
    if (element->kids[0]->kind != OVID_CONSTANT || element->kids[1]->kind != OVID_CONSTANT ||
        low.type != OVID_INT || high.type != OVID_INT || low.i > high.i)
        return false;
    ovid_draw_integers(&ev->chooser, low.i, high.i, items, count);
    return true;
}

OVID_BUILTIN(ovid_draw_list)
{
    struct ovid_chooser *chooser = &ev->chooser;
    const struct ovid_node *element = call->kids[0];

    if (call->recurses)
        enter_tree(chooser);
    int64_t count = ovid_choose_list_length(ev, args + 1, call);
    struct ovid_value *items = count < 0 ? NULL : ovid_new_items(ev, count);
    bool filled = items && fill_with_integers(ev, element, items, count);
    for (int64_t i = 0; items && !filled && i < count; i++) {
        ovid_chooser_open(chooser, OVID_CHOICE_SPAN, element);
        items[i] = ovid_step(ev) ? ovid_evaluate(ev, element) : ovid_unset();
        ovid_chooser_close(chooser);
        items = ovid_is_set(items[i]) ? items : NULL;
    }
    if (count >= 0)
        ovid_chooser_close(chooser);
    chooser->tree_depth -= call->recurses;
    if (filled)
        return ovid_list(items, count);
    return items ? ovid_bounded(ev, ovid_list(items, count)) : ovid_unset();
}

OVID_BUILTIN(ovid_draw_one_of)
{
    struct ovid_chooser *chooser = &ev->chooser;
    const struct ovid_node *branches = call->kids[0];

    if (call->recurses)
        enter_tree(chooser);
    uint32_t branch =
        chooser->script ? 0 : (uint32_t)ovid_random_below(&chooser->stream.random, branches->count);
    while (call->recurses && (chooser->script || winds_down(chooser)) &&
           !branches->kids[branch]->winds_down)
        branch = chooser->script
                     ? branch + 1
                     : (uint32_t)ovid_random_below(&chooser->stream.random, branches->count);
    chooser->site = call;
    branch = (uint32_t)ovid_choose(chooser, OVID_CHOICE_BRANCH, ovid_int(branch), ovid_int(0),
                                   ovid_int(branches->count - 1))
                 .i;

    struct ovid_value value = ovid_evaluate(ev, branches->kids[branch]);
    ovid_chooser_close(chooser);
    chooser->tree_depth -= call->recurses;
    return value;
}

static struct ovid_value nothing_to_pick(struct ovid_evaluator *ev, const struct ovid_node *call)
{
    ovid_error(ev, "`%s` has nothing to pick from", call->builtin->name);
    return ovid_advise(ev, "rule it out with an earlier `assume`, or draw at least one item");
}

static OVID_BUILTIN(text)
{
    struct ovid_value alphabet = args[0];
    size_t start = ev->scratch.size;

    if (!alphabet.size)
        return nothing_to_pick(ev, call);
    int64_t count = ovid_choose_list_length(ev, args + 1, call);
    for (int64_t i = 0; i < count && ev->scratch.size - start <= OVID_MAX_TEXT; i++) {
        ovid_chooser_open(&ev->chooser, OVID_CHOICE_SPAN, call->kids[0]);
        struct ovid_value piece = alphabet.items[ovid_choose_index(&ev->chooser, alphabet.size)];
        ovid_chooser_close(&ev->chooser);
        if (piece.type != OVID_TEXT)
            return ovid_error(ev, "an alphabet holds text, not %s", ovid_show(ev, piece));
        ovid_buffer_add(&ev->scratch, piece.text, piece.size);
    }
    if (count < 0)
        return ovid_unset();
    ovid_chooser_close(&ev->chooser);
    return ovid_take_text(ev, start);
}

static OVID_BUILTIN(choice)
{
    return args[0].size ? args[0].items[choose_index(&ev->chooser, call, args[0].size)]
                        : nothing_to_pick(ev, call);
}

static OVID_BUILTIN(sample)
{
    uint64_t count = call->count > 1 ? args[1].u : args[0].size;

    if (count > args[0].size)
        return ovid_error(ev, "cannot sample %s of %u items", ovid_show(ev, args[1]), args[0].size);
    struct ovid_value *items = ovid_new_items(ev, count);
    uint32_t *picks = ovid_arena_alloc(&ev->arena, args[0].size * sizeof *picks);
    if (!items)
        return ovid_unset();
    ev->chooser.site = call;
    ovid_choose_picks(&ev->chooser, picks, (uint32_t)count, args[0].size);
    for (uint32_t i = 0; i < count; i++)
        items[i] = args[0].items[picks[i]];
    return ovid_list(items, count);
}

struct ovid_value ovid_evaluate_fresh(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_chooser *chooser = &ev->chooser;
    struct ovid_run *run = node->primed ? ev->follow_up : ev->run;
    size_t recorded = chooser->record ? chooser->record->count : 0;
    struct ovid_value value = ovid_unset();
    uint8_t mood = chooser->mood;
    bool differs = false;

    for (int tries = 0; !differs && tries < (chooser->script ? 1 : FRESH_TRIES); tries++) {
        /* Only the try that succeeds is recorded, and a mood must not keep it from succeeding. */
        if (chooser->record)
            chooser->record->count = recorded;
        if (tries == BIASED_FRESH_TRIES)
            chooser->mood = 0;
        value = ovid_evaluate_definition(ev, node->definition, run, NULL, 0);
        differs = !ovid_alike(value, run->values[node->definition->slot], OVID_AS_INPUTS);
    }
    chooser->mood = mood;
    return differs ? value : ovid_placed(ev, node, ovid_discard(ev, OVID_BY_DRAW));
}

const struct ovid_builtin ovid_draw_builtins[] = {
    {"integers", "lo:i? hi:i?", integers, {0}, OVID_DRAWS},
    {"floats", "lo:n? hi:n?", floats, {BIASED}, OVID_DRAWS},
    {"uniform", "lo:n hi:n", floats, {UNIFORM}, OVID_DRAWS},
    {"log_uniform", "lo:n hi:n", floats, {LOG_UNIFORM}, OVID_DRAWS},
    {"normal", "mu:n sd:n", normal, {0}, OVID_DRAWS},
    {"booleans", "", booleans, {0}, OVID_DRAWS},
    {"lists", "element:l min:i? max:i?", ovid_draw_list, {0}, OVID_DRAWS},
    {"one_of", "branches:l*", ovid_draw_one_of, {0}, OVID_DRAWS},
    {"text", "alphabet:s min:i? max:i?", text, {0}, OVID_DRAWS},
    {"from_regex", "regex:t", ovid_draw_from_regex, {0}, OVID_DRAWS},
    {"choice", "xs:s", choice, {0}, OVID_DRAWS},
    {"shuffle", "xs:s", sample, {0}, OVID_DRAWS},
    {"sample", "xs:s k:i", sample, {0}, OVID_DRAWS},
    {0},
};
